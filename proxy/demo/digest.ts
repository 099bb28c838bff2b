const bugs = [];
for (let page: number | null = 1; page; ) {
  const found = await tracker.listIssues({state: "open", label: "bug", page});
  bugs.push(...found.issues);
  page = found.nextPage;
}

const byAssignee: Record<string, number> = {};
for (const bug of bugs) {
  const who = bug.assignee ?? "nobody";
  byAssignee[who] = (byAssignee[who] ?? 0) + 1;
}

const top = bugs.sort((a, b) => b.upvotes - a.upvotes).slice(0, 3).map(bug => `#${bug.number} ${bug.title}`);
await chat.postMessage({channel: "triage", text: `${bugs.length} open bugs. Most upvoted:\n${top.join("\n")}`});
return {openBugs: bugs.length, byAssignee, top};
