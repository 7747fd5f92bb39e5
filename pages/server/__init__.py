"""Cookies, visitors and start-up. Only this package touches the internals of Streamlit."""
