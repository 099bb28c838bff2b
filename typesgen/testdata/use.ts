const [order] = await myShop.listOrders({owner: "otter", limit: 1, since: null});
order.closedAt?.length;
(await servers["my-shop"].list_orders.raw({owner: "otter", limit: 1})).content[0].text;
await myShop.tree({v: {a: {b: "c"}}});
await myShop.mixed({gone: 1, n: null, pair: ["a"], "a/b": {k: [1]}, map: {id: "x", other: 1}});
await myShop.either({url: "x"});
await myShop.broken({any: "thing"});
await servers["3d print"]["a.b"]();
await servers["3d print"].new({});
await servers["3d print"].nest({child: {child: {undeclared: 1}}});
await servers.fetch.fetch();

// @ts-expect-error: a default does not make a required argument optional
await myShop.listOrders({owner: "otter"});
// @ts-expect-error: a misspelt argument
await myShop.listOrders({owner: "otter", limit: 1, stat: "OPEN"});
// @ts-expect-error: one of the two is needed
await myShop.either();
// @ts-expect-error: recursion keeps its leaves
await myShop.tree({v: {a: {b: 1}}});
// @ts-expect-error: a pointer into a union
await myShop.mixed({c: "z"});
// @ts-expect-error: this spelling fits two tools
await servers["3d print"].getX();

export {};
