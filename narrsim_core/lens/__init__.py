"""LENS: narrative graphs, their network, and the graph/text split."""
