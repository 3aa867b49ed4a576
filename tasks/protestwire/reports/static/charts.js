// Draws each element that has data-chart, from its data-values.
const page = getComputedStyle(document.documentElement);
const colour = (name) => page.getPropertyValue(`--${name}`).trim();
// Plotly reads a little HTML in names, and these come from the news.
const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const counting = (most) => ({ rangemode: "tozero", fixedrange: true, tickformat: ",d", dtick: most < 6 ? 1 : undefined });
const titled = (text) => ({ title: { text, standoff: 8 }, automargin: true, gridcolor: colour("line") });
const LEGEND = { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal" };
const DAY = 24 * 3600 * 1000;

const SHADE = { type: "rect", yref: "paper", y0: 0, y1: 1, layer: "below", opacity: 0.6, line: { width: 0 } };

function after(day, unit) {
  const next = new Date(day);
  next.setUTCMonth(next.getUTCMonth() + ({ month: 1, year: 12 }[unit] ?? 0), next.getUTCDate() + ({ day: 1, week: 7 }[unit] ?? 0));
  return next.toISOString();
}

const CHARTS = {
  timeline({ unit, periods, events, articles }) {
    const width = { day: DAY, week: 7 * DAY, month: "M1", year: "M12" }[unit];
    const bar = { type: "bar", x: periods, xperiod: width, xperiod0: periods[0], xperiodalignment: unit === "day" ? "start" : "middle" };
    const traces = events.map(([kind, y]) => ({
      ...bar, y, name: (kind ?? "no kind").replace("_", " "), marker: { color: colour(kind ?? "quiet") },
    }));
    traces.push({ ...bar, y: articles, yaxis: "y2", name: "articles", showlegend: false, marker: { color: colour("faint") } });
    const totals = periods.map((_, at) => events.reduce((sum, [, y]) => sum + y[at], 0));
    const hoverformat = { day: "%e %b %Y", week: "week of %e %b %Y", month: "%b %Y", year: "%Y" }[unit];
    // A null bar would look like a zero.
    const ends = [...periods.slice(1), after(periods.at(-1), unit)];
    const lead = unit === "day" ? DAY / 2 : 0;
    const shapes = [];
    articles.forEach((number, at) => {
      if (number) return;
      const x1 = Date.parse(ends[at]) - lead;
      if (at && !articles[at - 1]) shapes.at(-1).x1 = x1;
      else shapes.push({ ...SHADE, fillcolor: colour("line"), x0: Date.parse(periods[at]) - lead, x1 });
    });
    for (const shape of shapes) for (const end of ["x0", "x1"]) shape[end] = new Date(shape[end]).toISOString().slice(0, 19);
    return [traces, {
      shapes, barmode: "stack", bargap: periods.length > 80 ? 0 : 0.15, hovermode: "x unified", showlegend: true, legend: LEGEND,
      xaxis: { type: "date", anchor: "y2", ticks: "outside", hoverformat, automargin: true, dtick: unit === "day" && periods.length < 8 ? DAY : undefined },
      yaxis: { ...titled("Events"), ...counting(Math.max(...totals)), domain: [0.32, 1] },
      yaxis2: { ...titled("Articles"), ...counting(Math.max(...articles)), domain: [0, 0.24], nticks: 3 },
    }];
  },

  map(places) {
    const outline = (layer, style) => ({ ...OUTLINES[layer], mode: "lines", hoverinfo: "skip", ...style });
    const filled = (name) => ({ fill: "toself", fillcolor: colour(name), line: { width: 0 } });
    const column = (at) => places.map((place) => place[at]);
    const span = (values, limit) => [Math.max(Math.min(...values) - 8, -limit), Math.min(Math.max(...values) + 8, limit)];
    const largest = Math.max(places[0][4], 10);
    const points = {
      x: column(0), y: column(1), mode: "markers", hoverinfo: "text",
      text: places.map((place) => `${asText(place[2])}: ${place[4].toLocaleString("en")}`),
      marker: {
        size: places.map((place) => 3 + 22 * Math.sqrt(place[4] / largest)),
        symbol: places.map((place) => (place[3] ? "circle" : "circle-open")),
        color: colour("accent"), opacity: 0.55, line: { width: places.map((place) => (place[3] ? 0.3 : 1.2)), color: "white" },
      },
    };
    const borders = outline("borders", { line: { width: 0.6, color: colour("faint") } });
    return [[outline("land", filled("land")), outline("lakes", filled("sea")), borders, points], {
      showlegend: false, hovermode: "closest", plot_bgcolor: colour("sea"), margin: { l: 0, r: 0, t: 0, b: 0 },
      xaxis: { visible: false, range: span(points.x, 180) },
      yaxis: { visible: false, range: span(points.y, 90), scaleanchor: "x", scaleratio: 1.25 },
    }];
  },

  lines({ lines, title, format }) {
    const traces = lines.map(([name, points]) => ({
      name: asText(name), mode: "lines+markers", x: points.map(([x]) => x), y: points.map(([, y]) => y),
    }));
    const times = traces.flatMap((trace) => trace.x).map(Date.parse);
    const range = [Math.min(...times) - 2 * DAY, Math.max(...times) + 2 * DAY];
    return [traces, {
      showlegend: true, legend: LEGEND, hoverlabel: { namelength: -1 },
      xaxis: { type: "date", range, automargin: true, showgrid: false },
      yaxis: { ...titled(title), tickformat: format, fixedrange: true },
    }];
  },
};

for (const element of document.querySelectorAll("[data-chart]")) {
  const [traces, layout] = CHARTS[element.dataset.chart](JSON.parse(element.dataset.values));
  const shared = { margin: { l: 10, r: 10, t: 10, b: 10 }, font: { family: page.fontFamily, color: colour("ink") } };
  Plotly.newPlot(element, traces, { ...shared, ...layout }, { displayModeBar: false, responsive: true, doubleClick: "reset", showTips: false });
}
