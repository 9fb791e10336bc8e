// Asks the node for status.json every second, and draws it. Text reaches the page only as text
// nodes, and the Content-Security-Policy forbids every other way.
"use strict";

const INTERVAL_MILLIS = 1000;
const PATIENCE_MILLIS = 5000;
const WINDOW_MILLIS = 120_000;
const MIN_WINDOW_MILLIS = 10_000;

const whole = (value) => Math.round(value).toLocaleString("en-US");
const sum = (items, figure) => items.reduce((total, item) => total + Number(figure(item)), 0);
const byId = (id) => document.getElementById(id);

function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

function duration(seconds) {
  if (seconds < 1e-3) return `${whole(seconds * 1e6)} µs`;
  return seconds < 1 ? `${(seconds * 1e3).toFixed(1)} ms` : `${seconds.toFixed(1)} s`;
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const cell = (className, ...children) => element("td", className, ...children);
const row = (...cells) => element("tr", "", ...cells);
const badge = (mood, text) => element("span", `badge ${mood}`, text);

/** Each group with its replicas' reports, and its leader's if a majority can back it. */
function groupsOf({ map, nodes }) {
  const meta = { name: "meta", replicas: map.members.map((member) => member.id), slots: [] };
  const data = map.groups.map((group, number) => ({ ...group, number, name: `g${number}` }));
  return [...data, meta].map((group) => {
    const reports = nodes.flatMap((node) =>
      node.replicas.filter((it) => it.group === group.name).map((it) => ({ ...it, node: node.id })));
    // A deposed leader may not know it yet, so the highest term wins.
    const [leader] = reports
      .filter((it) => it.serving && it.unreachableReplicas < group.replicas.length / 2)
      .sort((a, b) => b.term - a.term);
    return { ...group, reports, leader, figures: leader ?? reports[0] };
  });
}

function showVerdict(mood, text) {
  const verdict = byId("verdict");
  verdict.className = `badge ${mood}`;
  if (verdict.textContent !== text) verdict.textContent = text;
}

function judge({ map, nodes }, groups) {
  const down = map.members.map((it) => it.id).filter((id) => !nodes.some((it) => it.id === id));
  const leaderless = groups.filter((it) => !it.leader).map((it) => it.name);
  const troubles = [];
  if (leaderless.length) troubles.push(`No leader for ${leaderless.join(", ")}`);
  if (down.length) troubles.push(`Unreachable: ${down.join(", ")}`);
  showVerdict(leaderless.length ? "bad" : down.length ? "warn" : "good", troubles.join(" · ") || "Healthy");
}

function showNodes({ map, nodes }, groups) {
  byId("nodes").replaceChildren(...map.members.map((member) => {
    const node = nodes.find((it) => it.id === member.id);
    const led = groups.filter((it) => it.leader?.node === member.id).map((it) => it.name);
    return row(
      cell("name", member.id),
      cell("", node ? badge("good", "up") : badge("bad", "unreachable")),
      cell("", member.respAddress),
      cell("", led.join(", ") || "–"),
      cell("quiet", node?.version ?? "–"));
  }));
}

function follower(group, id) {
  const report = group.reports.find((it) => it.node === id);
  if (!report) return badge("bad", `${id} unreachable`);
  return report.lagEntries > 0 ? badge("warn", `${id} ${whole(report.lagEntries)} behind`) : badge("quiet", id);
}

function showGroups(groups) {
  byId("groups").replaceChildren(...groups.map((group) => {
    const { leader, figures } = group;
    const holdsData = figures && group.name !== "meta";
    return row(
      cell("name", group.name),
      cell("", leader ? badge("good", leader.node) : badge("bad", "none")),
      cell("", ...group.replicas.filter((id) => id !== leader?.node).map((id) => follower(group, id))),
      cell("number", figures?.term ?? "–"),
      cell("number", holdsData ? whole(figures.keys) : "–"),
      cell("number", holdsData ? `${size(figures.usedMemoryBytes)} of ${size(figures.memoryLimitBytes)}` : "–"));
  }));
}

function showSlots(groups) {
  const ranges = groups.flatMap((group) => group.slots.map((range) => ({ ...range, group })));
  byId("slots").replaceChildren(...ranges.sort((a, b) => a.first - b.first).map(({ first, last, group }) => {
    const text = `${group.name} · ${first}–${last} · ${group.leader ? `led by ${group.leader.node}` : "no leader"}`;
    const bar = element("div", group.leader ? "" : "leaderless", text);
    bar.title = text;
    bar.style.flexGrow = last - first + 1;
    // Clear of red, which means trouble.
    bar.style.setProperty("--hue", 150 + ((70 + group.number * 47) % 140));
    return bar;
  }));
}

function showLocks({ locks, locksKnown }, figures) {
  const held = sum(figures, (it) => it.locks);
  byId("lock-count").textContent = !locksKnown
    ? "unknown: a group does not answer"
    : `${whole(held)} held${held > locks.length && locks.length ? `, the first ${locks.length} shown` : ""}`;
  byId("locks").replaceChildren(...locks.map((lock) => row(
    cell("users", lock.name),
    cell("users", lock.owner),
    cell("number", lock.token),
    cell("number", duration(lock.millisLeft / 1000)),
    cell("number", whole(lock.holders)),
    cell("number", whole(lock.waiters)))));
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

const samples = [];
let previous;

/** Notes what the nodes have done since the last overview. One that has restarted is left out. */
function sample({ nodes }, figures) {
  const at = performance.now();
  if (previous) {
    const growth = (name) => sum(nodes, (node) => {
      const before = previous.nodes.find((it) => it.id === node.id);
      const restarted = !before || Number(node.totals.syncs) < Number(before.totals.syncs);
      return restarted ? 0 : Math.max(0, node.totals[name] - before.totals[name]);
    });
    const mean = (seconds, count) => (growth(count) ? growth(seconds) / growth(count) : 0);
    samples.push({
      at,
      rate: (1000 * growth("commands")) / (at - previous.at),
      latency: mean("commandSeconds", "timedCommands"),
      sync: mean("syncSeconds", "syncs"),
      memory: sum(figures, (it) => it.usedMemoryBytes),
    });
    while (samples[0].at < at - WINDOW_MILLIS) samples.shift();
  }
  previous = { at, nodes };
}

function chart(title, name, format) {
  const last = samples.at(-1);
  const peak = Math.max(0, ...samples.map((it) => it[name]));
  const picture = shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true });
  if (last) {
    const span = Math.max(MIN_WINDOW_MILLIS, last.at - samples[0].at);
    const x = (it) => 100 - (100 * (last.at - it.at)) / span;
    const points = samples.map((it) => `${x(it)},${99 - (peak && (92 * it[name]) / peak)}`).join(" ");
    picture.append(
      shape("polygon", { class: "area", points: `${x(samples[0])},100 ${points} 100,100` }),
      shape("polyline", { class: "curve", points }));
  }
  return element("figure", "",
    element("figcaption", "", element("span", "", title), element("span", "", peak ? `peak ${format(peak)}` : "")),
    element("strong", "", last ? format(last[name]) : "–"),
    picture);
}

function show(overview) {
  const groups = groupsOf(overview);
  const figures = groups.flatMap((it) => it.figures ?? []);
  byId("cluster").textContent = `Cluster ${overview.map.clusterId}, as ${overview.answeredBy} sees it`;
  judge(overview, groups);
  sample(overview, figures);
  byId("charts").replaceChildren(
    chart("Commands a second", "rate", whole),
    chart("Mean latency", "latency", duration),
    chart("Mean fsync", "sync", duration),
    chart("Data in memory", "memory", size));
  showNodes(overview, groups);
  showGroups(groups);
  showSlots(groups);
  showLocks(overview, figures);
}

async function fetchOverview() {
  // Without any user and password of the page's address, which fetch() refuses.
  const address = new URL("status.json", location.origin + location.pathname);
  const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
  if (response.ok) return response.json();
  showVerdict("bad", `This node answers: ${await response.text()}`);
  return null;
}

async function refresh() {
  const overview = await fetchOverview().catch(() => showVerdict("bad", "This node is unreachable"));
  setTimeout(refresh, INTERVAL_MILLIS);
  document.querySelector("main").classList.toggle("stale", !overview);
  if (overview) show(overview);
}

refresh();
