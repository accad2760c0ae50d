// The search's weights. A name or a heading that is exactly what was asked for comes first.
var Scorer = {
  title: 15,
  partialTitle: 7,
  objNameMatch: 11,
  objPartialMatch: 6,
  term: 5,
  partialTerm: 2,
  objPrio: {},
  objPrioDefault: 0,
  score: ([, title, , , score]) => {
    const asked = new URLSearchParams(location.search).get("q").trim().toLowerCase();
    return title.toLowerCase().split(" > ").pop() === asked ? score + 100 : score;
  },
};
