bugs, page = [], 1
while page:
    found = tracker.list_issues(state="open", label="bug", page=page)
    bugs.extend(found.issues)
    page = found.nextPage

by_assignee = {}
for bug in bugs:
    who = bug.assignee or "nobody"
    by_assignee[who] = by_assignee.get(who, 0) + 1

top = ["#%d %s" % (bug.number, bug.title) for bug in sorted(bugs, key=lambda bug: -bug.upvotes)[:3]]
chat.post_message(channel="triage", text="%d open bugs. Most upvoted:\n%s" % (len(bugs), "\n".join(top)))
result = {"openBugs": len(bugs), "byAssignee": by_assignee, "top": top}
