"""Give work to a person or any agent as a folder, and check and file what comes back.

- Nothing in a task's folder is trusted. What was asked is kept apart from it, in the task's *order*.
- An answer is filed whole or not at all. A crash, a time-out or a refused answer files nothing.
- Who did the work is taken from the order, never from the answer.
- A brief holds only our own words. Text from a paper or an attempt lies in other files.

Read `orders` first. `attempting` and `refining` file an attempt; `auditing` and `grading` judge one, from what `exhibits` lays out.
`assigning` sees a task through.
"""
