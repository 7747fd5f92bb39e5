"""What the network formats share, and the formats that are only read."""
