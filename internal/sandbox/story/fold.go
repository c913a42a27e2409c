package story

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/page"
	"github.com/amiroll/amiroll/internal/wording"
)

// A scene of up to mostInScene lines is told in full, and so is a state of up to mostInState.
const mostInScene, mostInState = 50, 8

func summarise(scene []Line) []Line {
	if len(scene) <= mostInScene {
		return scene
	}
	return fold(slices.DeleteFunc(slices.Clone(scene), func(line Line) bool { return line.detail }))
}

func foldState(lines []Line) []Line {
	if len(lines) <= mostInState {
		return lines
	}
	return fold(lines)
}

// fold puts one line, at the place of the first, for all that are alike. Two that differ are both kept.
func fold(lines []Line) []Line {
	type likeness struct {
		words string
		tone  page.Tone
	}
	likenessOf := func(line Line) likeness { return likeness{cmp.Or(line.several, line.Text), line.Tone} }
	alike := map[likeness][]Line{}
	for _, line := range lines {
		alike[likenessOf(line)] = append(alike[likenessOf(line)], line)
	}
	var folded []Line
	for _, line := range lines {
		switch same := alike[likenessOf(line)]; {
		case len(same) == 0:
		case len(same) <= 2 && (line.several != "" || line.At.IsZero()):
			folded = append(folded, line)
		default:
			folded = append(folded, merge(same))
			delete(alike, likenessOf(line))
		}
	}
	return folded
}

func merge(same []Line) Line {
	merged := same[0]
	if len(same) == 1 {
		return merged
	}
	merged.Until = same[len(same)-1].At
	whos := map[string]bool{}
	for _, line := range same {
		whos[line.Who] = true
	}
	if len(whos) > 1 {
		if merged.Who = wording.Count(len(whos), "group"); merged.whole {
			merged.Who = wording.Count(len(whos), "workload")
		}
	}
	switch differ := slices.ContainsFunc(same, func(line Line) bool { return line.Text != merged.Text }); {
	case differ && merged.whole:
		merged.Text = fmt.Sprintf("%s (that is %s; the others differ)", merged.Text, same[0].Who)
	case differ:
		merged.Text = fmt.Sprintf("%d %s", len(same), merged.several)
	case merged.At.IsZero() && !merged.whole:
		merged.Text = "each has " + merged.Text
	case len(same) > len(whos):
		merged.Text += fmt.Sprintf(" (%d times)", len(same))
	}
	return merged
}
