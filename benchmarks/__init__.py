"""Speed and accuracy beside the tools that people use today."""
