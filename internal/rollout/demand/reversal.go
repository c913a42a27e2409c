package demand

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/rollout"
)

// Reversal is what a rollback would do to one image reference.
type Reversal struct {
	RefName, Alias string
	Leaving, Back  string
	// At is when the move to Leaving began or ended; zero for one that was left half made.
	At   time.Time
	kind moveKind
}

// moveKind orders the moves that a rollback can take back, the most pressing first.
type moveKind int

const (
	runningMove moveKind = iota
	halfMadeMove
	finishedMove
)

// LastMoves gives each image reference's latest move, where amiroll knows of an image before it.
func LastMoves(record *rollout.Record) []Reversal {
	var moves []Reversal
	for _, ref := range record.ImageRefs {
		move := Reversal{RefName: ref.Name, Alias: ref.Alias}
		other := cmp.Or(ref.Launching, ref.Good)
		if other == ref.Good {
			other = cmp.Or(ref.Stray, ref.Good)
		}
		switch ro := record.Rollout; {
		case ro != nil && ro.Changed()[ref.Name] != "":
			move.Leaving, move.Back, move.At, move.kind = ro.To[ref.Name], ro.From[ref.Name], ro.Started, runningMove
		case ref.Good != "" && other != ref.Good && other != ref.Previous:
			move.Leaving, move.Back, move.kind = other, ref.Good, halfMadeMove
		case ref.Previous != "":
			move.Leaving, move.Back, move.At, move.kind = ref.Good, ref.Previous, ref.GoodSince, finishedMove
		default:
			continue
		}
		moves = append(moves, move)
	}
	return moves
}

// Reversals is what a rollback order would leave, and return to: the moves to its image, or else the workload's last.
func Reversals(record *rollout.Record, order directive.Order) []Reversal {
	moves := slices.DeleteFunc(LastMoves(record), func(move Reversal) bool {
		return !order.Covers(move.Alias) || (order.Image != "" && move.Leaving != order.Image)
	})
	if len(moves) == 0 || order.Image != "" {
		return moves
	}
	last := slices.MinFunc(moves, func(a, b Reversal) int { return cmp.Or(int(a.kind-b.kind), b.At.Compare(a.At)) })
	return slices.DeleteFunc(moves, func(move Reversal) bool { return move.kind != last.kind || !move.At.Equal(last.At) })
}
