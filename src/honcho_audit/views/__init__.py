"""One module per screen: each turns an audit into a report."""
