"""The options as people meet them: in a house rules file, on the rule sheet and in a form. See spec/options.md."""
