"""promql.py METRICS QUERY VALUE...: prints a promtool test that each query gives its value."""

import json
import sys

path, *expected = sys.argv[1:]
with open(path) as metrics:
    samples = [line.strip().rsplit(" ", 1) for line in metrics if not line.startswith("#")]
queries = [{"expr": f"sum({query})", "eval_time": "0m", "exp_samples": [{"value": float(value)}]}
           for query, value in zip(expected[::2], expected[1::2])]
series = [{"series": name, "values": value} for name, value in samples]
print(json.dumps({"tests": [{"interval": "1m", "input_series": series,
                             "promql_expr_test": queries}]}))
