package intel

import (
	"deskbridge/core/language"
	"deskbridge/core/paths"
)

// novelty knows in which survey each file last gained a problem.
type novelty struct {
	surveys int
	byFile  map[paths.Path]seenProblems
}

type seenProblems struct {
	// counts go by message, since a problem that only moved is not new.
	counts  map[string]int
	recency int
}

// rank sets the results' Recency. Within one survey, the files that were written come before their dependents.
func (n *novelty) rank(results []language.FileDiagnostics, changes []change) {
	n.surveys++
	written := map[paths.Path]bool{}
	for _, changed := range changes {
		written[changed.File] = true
	}
	if n.byFile == nil {
		n.byFile = map[paths.Path]seenProblems{}
	}
	for i, result := range results {
		earlier := n.byFile[result.File]
		now := seenProblems{map[string]int{}, earlier.recency}
		for _, diagnostic := range result.Diagnostics {
			if now.counts[diagnostic.Message]++; now.counts[diagnostic.Message] > earlier.counts[diagnostic.Message] {
				if now.recency = 2 * n.surveys; written[result.File] {
					now.recency++
				}
			}
		}
		if results[i].Recency, n.byFile[result.File] = now.recency, now; len(now.counts) == 0 {
			delete(n.byFile, result.File)
		}
	}
}
