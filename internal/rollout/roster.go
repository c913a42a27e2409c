package rollout

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/trust"
)

// Roster gives Peers what all the records would, without their being read. Most workloads bear on others only by
// the images that they run and have proved, so it counts those that are alike in that, and names the rest.
type Roster struct {
	// Taken is when all the records were last read.
	Taken time.Time `json:"taken"`
	Named []string  `json:"named,omitempty"`
	// Alike counts the others, by the JSON of their likeness.
	Alike map[string]int `json:"alike,omitempty"`
}

// likeness is all that Peers reads of a record that is not notable. A new question to Peers must
// find its answer here, make the record notable, or call needAll.
type likeness struct {
	Policy  string   `json:"policy"`
	Aliases []string `json:"aliases,omitempty"`
	Left    bool     `json:"left,omitempty"`
	Warm    bool     `json:"warm,omitempty"`
	Baking  []string `json:"baking,omitempty"`
	Running []string `json:"running,omitempty"`
	Good    []string `json:"good,omitempty"`
	Proved  []string `json:"proved,omitempty"`
	Began   []string `json:"began,omitempty"`
}

// standInPrefix starts no workload's name.
const standInPrefix = ":"

// notable reports whether an event may be about the workload, or others may have to know it by name.
func (r *Record) notable(now time.Time) bool {
	baking := r.Phase == Baking && r.Rollout != nil && r.Rollout.Undo == nil && !r.Rollout.Waived && len(r.Rollout.To) > 0
	doubts := slices.ContainsFunc(r.ImageRefs, func(ref ImageRef) bool { return r.Doubts(ref.Good) && ref.Good != "" })
	unplaced := r.Phase == "" || (len(r.Subject.Groups) == 0 && r.Trouble != nil)
	return ((r.Rollout != nil || r.Phase == Baking) && !baking) || r.NeedsReconcile(now) || doubts || unplaced ||
		len(r.Bars)+len(r.Hearsay) > 0 || r.HoldsTurn || !r.ShortSince.IsZero() || !r.Outage.From.IsZero()
}

func (r *Record) likeness() string {
	like := likeness{Policy: r.Subject.Policy, Aliases: r.Subject.Aliases, Left: !r.Left.IsZero(), Warm: r.OnlyWarm, Proved: slices.Sorted(maps.Keys(r.Proofs))}
	if r.Rollout != nil {
		like.Baking = r.Rollout.To.List()
	}
	for _, image := range r.Running {
		like.Running = append(like.Running, image.ID)
	}
	for _, ref := range r.ImageRefs {
		if !r.unconvinced(ref.Good) {
			like.Good = append(like.Good, ref.Good)
		}
	}
	for _, receipt := range r.Receipts {
		if r.Began(receipt.ID) {
			like.Began = append(like.Began, receipt.ID)
		}
	}
	text, _ := json.Marshal(like) // only strings
	return string(text)
}

func (like likeness) standIn(name string) *Record {
	r := &Record{Name: name, Phase: Current, OnlyWarm: like.Warm, Subject: directive.Subject{Policy: like.Policy, Aliases: like.Aliases}}
	if like.Left {
		r.Left = time.Unix(0, 0)
	}
	if len(like.Baking) > 0 {
		r.Phase, r.Rollout = Baking, &Rollout{To: Images{}}
	}
	for _, image := range like.Baking {
		r.Rollout.To[image] = image
	}
	for _, image := range like.Running {
		r.Running = append(r.Running, RunningImage{ID: image})
	}
	for _, image := range like.Good {
		r.ImageRefs = append(r.ImageRefs, ImageRef{Good: image})
	}
	for _, image := range like.Proved {
		Put(&r.Proofs, image, time.Time{})
	}
	for _, order := range like.Began {
		r.Receipts = append(r.Receipts, Receipt{ID: order, State: Done})
	}
	return r
}

// With returns the roster with more workloads on it. Those that are wanted are named, notable or not.
func (ro Roster) With(records []*Record, wanted map[string]bool, now time.Time) Roster {
	ro.Named, ro.Alike = slices.Clone(ro.Named), maps.Clone(ro.Alike)
	for _, r := range records {
		if wanted[r.Name] || r.notable(now) {
			ro.Named = append(ro.Named, r.Name)
		} else {
			like := r.likeness()
			Put(&ro.Alike, like, ro.Alike[like]+1)
		}
	}
	return ro
}

// Without returns the roster of the workloads that are not among the records. It fails where it is at odds with them.
func (ro Roster) Without(records []*Record) (_ Roster, agrees bool) {
	named := map[string]bool{}
	for _, name := range ro.Named {
		named[name] = true
	}
	ro.Named, ro.Alike = nil, maps.Clone(ro.Alike)
	for _, r := range records {
		if named[r.Name] {
			delete(named, r.Name)
			continue
		}
		like := r.likeness()
		if ro.Alike[like] == 0 {
			return ro, false
		}
		if ro.Alike[like]--; ro.Alike[like] == 0 {
			delete(ro.Alike, like)
		}
	}
	return ro, len(named) == 0
}

// StandIn has one record speak for each kind of workload that the roster counts.
func (p *Peers) StandIn(unread Roster) error {
	for i, text := range slices.Sorted(maps.Keys(unread.Alike)) {
		var like likeness
		if err := json.Unmarshal([]byte(text), &like); err != nil {
			return err
		}
		p.standIns = append(p.standIns, like.standIn(standInPrefix+strconv.Itoa(i)))
		p.Set(p.standIns[i])
	}
	return nil
}

// Knows reports whether the workload's own record has been set.
func (p *Peers) Knows(name string) bool { return p.records[name] != nil }

// DropStandIns makes way for the records themselves.
func (p *Peers) DropStandIns() {
	for _, r := range p.standIns {
		p.follow(r, -1)
		delete(p.records, r.Name)
		p.Ledger.Hear(trust.Testimony{Workload: r.Name})
	}
	p.standIns, p.guessed = nil, false
}

// needAll marks an answer that stand-ins cannot give.
func (p *Peers) needAll() { p.guessed = len(p.standIns) > 0 }

// Guessed reports whether a decision must be made again with all the records.
func (p *Peers) Guessed() bool { return p.guessed }

func isStandIn(name string) bool { return strings.HasPrefix(name, standInPrefix) }
