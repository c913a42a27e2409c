package calls

import (
	"regexp"
	"slices"
)

// marks are the offsets of the words that show what a loop is for, so that nested loops need not be searched again.
type marks struct{ sleeps, states, queries []int }

var mark = regexp.MustCompile(`(?im)^[ \t]*#.*|(\bsleep\b|\btimeout(?:\.exe)? +/t\b)|(InService|Pending:Wait)|(LifecycleState)`)

func marksOf(text string) marks {
	var m marks
	for _, found := range mark.FindAllStringSubmatchIndex(text, -1) {
		for i, list := range []*[]int{&m.sleeps, &m.states, &m.queries} {
			if found[2+2*i] >= 0 {
				*list = append(*list, found[0])
			}
		}
	}
	return m
}

func between(offsets []int, from, to int) bool {
	i, _ := slices.BinarySearch(offsets, from)
	return i < len(offsets) && offsets[i] < to
}

// state is OnState if the text between two offsets names a lifecycle state.
func (m marks) state(from, to int) Manner {
	if between(m.states, from, to) {
		return OnState
	}
	return 0
}

// query is OnState for a command that asks for the lifecycle state, in a script that names one.
func (m marks) query(from, to int) Manner {
	if len(m.states) > 0 && between(m.queries, from, to) {
		return OnState
	}
	return 0
}

// polling is the manner inside a loop. open is set for one that runs on a condition, and not through a list.
func (m marks) polling(from, to int, open bool) Manner {
	if !open && !between(m.sleeps, from, to) {
		return 0
	}
	return Awaited | m.state(from, to)
}
