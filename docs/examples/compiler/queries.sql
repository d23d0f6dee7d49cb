-- Which phase removes the most instructions?
SELECT c.phase, sum(e.sum) AS removed
FROM events e JOIN contexts c ON c.id = e.context
WHERE e.name = 'removed'
GROUP BY c.phase ORDER BY removed DESC;

-- How much of each function is optimised away?
SELECT c.fn,
       sum(e.sum) FILTER (WHERE e.name = 'size') AS size,
       sum(e.sum) FILTER (WHERE e.name = 'removed') AS removed
FROM events e JOIN contexts c ON c.id = e.context
GROUP BY c.fn ORDER BY c.fn;

-- What is the largest constant that folding made, and where?
SELECT c.fn, e.max AS largest
FROM events e JOIN contexts c ON c.id = e.context
WHERE e.name = 'folded'
ORDER BY e.max DESC LIMIT 1;
