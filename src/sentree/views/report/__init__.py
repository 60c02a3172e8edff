"""A `Summary` as one HTML page, and its topics as a table."""

from sentree.views.report.page import report_html
from sentree.views.report.topic_table import TOPIC_COLUMNS, topic_rows

__all__ = ["TOPIC_COLUMNS", "report_html", "topic_rows"]
