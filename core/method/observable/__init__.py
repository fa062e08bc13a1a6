"""Telling a done-criterion that someone could check from empty talk."""
