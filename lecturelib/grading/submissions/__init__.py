"""From downloaded files to one attempt for each student and notebook."""
