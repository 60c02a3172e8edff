"""Documents drawn for a terminal, as SVG and as HTML."""
