"""From a draft to a plan that is signed off and done."""
