"""Measuring the council on labelled cases."""
