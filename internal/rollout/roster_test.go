package rollout

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/trust"
)

var (
	rosterTime                 = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	rosterImages, rosterOrders = []string{"ami-a", "ami-b", "ami-c"}, []string{"first", "second"}
	rosterPolicies             = []string{"canary", "prod"}
	rosterAliases              = []string{"/web", "/api"}
)

func randomRecord(random *rand.Rand, name string) *Record {
	one := func(of []string) string { return of[random.IntN(len(of))] }
	alias, image := one(rosterAliases), one(rosterImages)
	r := &Record{
		Name: name, Phase: Current, Subject: directive.Subject{Policy: one(rosterPolicies), Aliases: []string{alias}, Groups: []string{name}},
		ImageRefs: []ImageRef{{Alias: alias, Good: image, Target: one(rosterImages)}}, Running: []RunningImage{{ID: one(rosterImages)}},
	}
	for _, quirk := range []func(){
		func() { r.Running = nil },
		func() { r.Left = rosterTime },
		func() { r.Proofs = map[string]time.Time{one(rosterImages): rosterTime} },
		func() { r.Bars = map[string]trust.Bar{one(rosterImages): {At: rosterTime, Witness: true}} },
		func() {
			r.Receipts = []Receipt{{ID: one(rosterOrders), State: []ReceiptState{Done, Queued}[random.IntN(2)]}}
		},
		func() { r.ImageRefs[0].Doubted = image },
		func() { r.TerminatesFirst, r.HoldsTurn = true, true },
		func() { r.TerminatesFirst, r.ShortSince = true, rosterTime },
		func() { r.Outage = Outage{From: rosterTime, Until: rosterTime} },
		func() { r.Subject.Groups, r.Trouble = nil, &fleet.Problem{} },
		func() { r.Phase, r.Rollout = Refreshing, &Rollout{To: Images{"Image": one(rosterImages)}} },
		func() {
			r.Phase, r.Rollout = Baking, &Rollout{To: Images{"Image": one(rosterImages)}, BakeEnds: rosterTime.Add(time.Hour)}
		},
	} {
		if random.IntN(8) == 0 {
			quirk()
		}
	}
	return r
}

// questions are all that a decision about the record may ask of its peers, apart from a policy's order.
func questions(r *Record) map[string]func(*Peers) any {
	rules := policy.Policy{Name: r.Subject.Policy, MaxParallel: 1}
	asked := map[string]func(*Peers) any{
		"Slot":         func(p *Peers) any { return p.Slot(r, rules) },
		"FirstTrial":   func(p *Peers) any { return p.FirstTrial(r) },
		"ShortPeer":    func(p *Peers) any { return p.ShortPeer(r) },
		"OutageAt":     func(p *Peers) any { return p.OutageAt(rosterTime, r.Name) },
		"Claimed":      func(p *Peers) any { return p.Claimed("w1", r.Name) },
		"ImagesInUse":  func(p *Peers) any { return p.ImagesInUse() },
		"Quarantines":  func(p *Peers) any { return p.Ledger.Quarantines() },
		"UnderWay":     func(p *Peers) any { return p.UnderWay(rosterOrders[0]) },
		"FailedBeside": func(p *Peers) any { return p.FailedBeside(r, rosterImages[0]) },
	}
	for _, name := range rosterPolicies {
		asked["Follows "+name] = func(p *Peers) any { return p.Follows(name, rosterAliases[0]) }
		for _, image := range rosterImages {
			asked["Proofs "+name+image] = func(p *Peers) any {
				return []any{p.Proving(name, image), p.Ledger.Proved(image, name), p.Ledger.ProvedIn(name, image), p.Ledger.Running(image), p.Ledger.Failed(image)}
			}
			asked["CannotProve "+name+image] = func(p *Peers) any { return fmt.Sprint(p.CannotProve(name, rosterAliases[0], image)) }
		}
	}
	return asked
}

func peersOf(records []*Record) *Peers {
	peers := NewPeers(directive.Overrides{})
	for _, r := range records {
		peers.Set(r)
	}
	return peers
}

func TestPeersFromARosterAnswerAsAllTheRecordsDoOrOwnToAGuess(t *testing.T) {
	sure := 0
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		records := make([]*Record, 2+random.IntN(8))
		for i := range records {
			records[i] = randomRecord(random, fmt.Sprint("w", i))
		}
		roster := Roster{}.With(records, nil, rosterTime)
		read := slices.DeleteFunc(slices.Clone(records), func(r *Record) bool { return r != records[0] && !slices.Contains(roster.Named, r.Name) })
		unread, agrees := roster.Without(read)
		if !agrees {
			t.Fatalf("seed %d: %+v is at odds with its own records", seed, roster)
		}
		for name, ask := range questions(records[0]) {
			some := peersOf(read)
			if err := some.StandIn(unread); err != nil {
				t.Fatal(err)
			}
			got := fmt.Sprint(ask(some))
			if some.Guessed() {
				some.DropStandIns()
				for _, r := range records {
					some.Set(r)
				}
				got = fmt.Sprint(ask(some))
			} else if len(unread.Alike) > 0 {
				sure++
			}
			if want := fmt.Sprint(ask(peersOf(records))); got != want {
				t.Errorf("seed %d, %s: got %s, want %s", seed, name, got, want)
			}
		}
	}
	if sure < 2000 {
		t.Errorf("stand-ins gave only %d answers", sure)
	}
}

func TestARosterThatTheRecordsDoNotBearOutIsRefused(t *testing.T) {
	rolling := &Record{Name: "a", Phase: Refreshing, Rollout: &Rollout{}}
	roster := Roster{}.With([]*Record{rolling, {Name: "b", Phase: Current}}, nil, rosterTime)
	for name, read := range map[string][]*Record{
		"a named record is missing": nil,
		"another has changed":       {rolling, {Name: "b", Phase: Current, Left: rosterTime}},
	} {
		if _, agrees := roster.Without(read); agrees {
			t.Errorf("taken, though %s", name)
		}
	}
}
