"""Switches that Ray reads when it is imported."""

QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # A head reports even that, unless it has nowhere to report to.
    "RAY_USAGE_STATS_REPORT_URL": "none://",
    # Otherwise Ray finds its own address by opening a socket towards a public DNS server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Otherwise, under `uv run`, Ray uploads the working folder, exports and all, to every node.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
