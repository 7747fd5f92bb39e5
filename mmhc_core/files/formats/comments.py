"""What a BIF or XDSL file says about itself."""

from mmhc_core.files.identifiers import identifiers, mapping_comments
from mmhc_core.model.network import Network


def comments(network: Network) -> list[str]:
    written = identifiers(network.names, "v")
    numbers = ", ".join(written[name] for name in network.names if name in network.cuts)
    remark = f"This format holds no numbers, so these are cut into ranges, and answers are coarser: {numbers}"
    return [remark] * bool(numbers) + mapping_comments(network)
