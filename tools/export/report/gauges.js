// The view of gauges.

const NEARLY_FULL = 0.8;

function gaugeState(gauge) {
  // A peak that is only a bound may have been reached before this window.
  const peak = gauge.bounds ? NaN : quotient(gauge.max, gauge.capacity);
  if (gauge.full || peak >= 1) return "full";
  return peak >= NEARLY_FULL ? "nearly-full" : "";
}

function gaugeBadge(gauge) {
  const state = gaugeState(gauge);
  return state && html("span", {class: `badge ${state}`}, state.replace("-", " "));
}

function gaugePeak(gauge) {
  return (gauge.bounds ? "≤ " : "") + exact(gauge.max);
}

function describeGauge(report, gauge) {
  const usage = (label, ratio, tone) =>
    html("tr", {}, html("td", {}, label), html("td", {}, shareBar(ratio, tone)));
  return [
    recordHeading(report, gauge),
    facts([
      ["Level", exact(gauge.level)],
      ["Mean", rounded(gauge.mean)],
      ["Peak", gaugePeak(gauge)],
      gauge.capacity && ["Capacity", exact(gauge.capacity)],
      ["Ticks", exact(gauge.ticks)],
    ]),
    gauge.capacity &&
      html(
        "table",
        {},
        usage("Mean, of the capacity", quotient(gauge.mean, gauge.capacity)),
        usage("Peak, of the capacity", quotient(gauge.max, gauge.capacity), gaugeState(gauge)),
        usage("Ticks spent full", quotient(gauge.full, gauge.ticks), "full"),
      ),
    timelineExcerpt(report, "gauge", gauge.name),
    sourceExcerpt(report, gauge),
  ];
}

function gaugesView(report) {
  const usage = (gauge) => quotient(gauge.max, gauge.capacity);
  const columns = [
    numberColumn("Mean", (gauge) => gauge.mean, rounded),
    {...numberColumn("Peak", (gauge) => gauge.max), cell: gaugePeak},
    numberColumn("Capacity", (gauge) => gauge.capacity || null),
    shareColumn("Peak use", usage, gaugeState),
    {title: "State", width: "96px", key: usage, cell: gaugeBadge},
  ];
  return tableWithDetails(
    {noun: "gauge", nodes: report.data.gauges, columns, onEnter: report.showSource},
    (gauge) => describeGauge(report, gauge),
  );
}
