"""From files of chat logs and check tasks to the tasks of a study."""
