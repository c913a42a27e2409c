package api

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

// The gaps that leave Unmanaged empty.
const (
	GapSelected         = "selected"
	GapUnmanagedUnknown = "unmanaged-unknown"
)

// ListsUnmanaged reports whether an empty Unmanaged means that there are none.
func (r Report) ListsUnmanaged() bool {
	return !r.Now.IsZero() && !slices.ContainsFunc(r.Gaps, func(gap fleet.Problem) bool { return gap.Code == GapSelected || gap.Code == GapUnmanagedUnknown })
}

// Subject names its image, or says what it is about instead.
func (p Patch) Subject() string {
	return cmp.Or(p.ImageName, p.Image, map[rollout.PatchKind]string{rollout.TooOld: "(too old)", rollout.Untraced: "(unknown)"}[p.Kind])
}

// Explanation is all that is said of it in words.
func (p Patch) Explanation() string {
	by := ""
	if p.PatchedBy != "" {
		by = "it took the later " + p.PatchedBy + " instead"
	}
	return wording.Join("; ", append([]string{p.Reason, by}, p.Notes...)...)
}

// Summary counts patches. Each is in one of its counts.
type Summary struct {
	InTime, Late, Overdue, Open int
	// Dropped were no longer owed before they were due, and Undated have no due time.
	Dropped, Undated int
	// MedianDays is of those that were patched; nil if none was.
	MedianDays *float64
}

// Summarize counts one that was dropped after it was due as late.
func Summarize(patches []Patch) (s Summary) {
	var days []float64
	for _, patch := range patches {
		switch {
		case patch.State == PatchOverdue:
			s.Overdue++
		case patch.State == PatchOpen:
			s.Open++
		case patch.Missed():
			s.Late++
		case patch.Met != nil:
			s.InTime++
		case patch.State == PatchDone:
			s.Undated++
		default:
			s.Dropped++
		}
		if patch.Patched != nil && patch.Days != nil && patch.Kind == rollout.NewImage {
			days = append(days, *patch.Days)
		}
	}
	if slices.Sort(days); len(days) > 0 {
		s.MedianDays = new((days[(len(days)-1)/2] + days[len(days)/2]) / 2)
	}
	return s
}

func (s Summary) String() string {
	text := fmt.Sprintf("%d patched in time, %d late, %d overdue, %d open", s.InTime, s.Late, s.Overdue, s.Open)
	if s.Dropped > 0 {
		text += fmt.Sprintf(", %d no longer owed", s.Dropped)
	}
	if s.Undated > 0 {
		text += fmt.Sprintf(", %d patched with no due time known", s.Undated)
	}
	if s.MedianDays != nil {
		text += fmt.Sprintf("; the median is %.1f days", *s.MedianDays)
	}
	return text
}
