"""One module per command. Each imports its library on use, so that help is instant."""
