"""Ways to turn a question and its passages into an answer. Any function of a question can be one."""
