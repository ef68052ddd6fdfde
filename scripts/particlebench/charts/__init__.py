"""One module for each kind of chart. Each turns prepared rows into a chart.Plan."""
