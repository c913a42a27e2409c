package store_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/control"
	"github.com/amiroll/amiroll/internal/gate"
	"github.com/amiroll/amiroll/internal/roller"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/functions"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/store"
)

// upgrade is a scenario of testdata/upgrades, and how it must end whichever moment the upgrade comes at.
// A is the old image and B the new one. Counting admissions and stack updates shows that nothing is done twice.
type upgrade struct {
	name string
	end  []string
}

var upgrades = []upgrade{
	{"stack", []string{
		"web launches B and serves [B:2]; admitted 2, updates 1",
		"web is current ()",
	}},
	{"pin", []string{
		"web launches B and serves [B:2]; admitted 2, updates 0",
		"web is current ()",
	}},
	{"alarm", []string{
		"web launches A and serves [A:2]; admitted 4, updates 0",
		"web is rolled-back (barred)",
	}},
	{"bad-boots", []string{
		"shop launches A and serves [A:2]; admitted 0, updates 2",
		"web launches A and serves [A:2]; admitted 0, updates 2",
		"shop is rolled-back (barred)",
		"web is rolled-back (barred)",
		"B is quarantined",
	}},
	{"rolling-update", []string{
		"web launches A and serves [A:2]; admitted 2, updates 1",
		"web is rolled-back (barred)",
	}},
	{"scaled", []string{
		"web launches A and serves [A:3]; admitted 6, updates 2",
		"web is rolled-back (barred)",
	}},
	{"stuck", []string{
		"web launches A and serves [A:2]; admitted 0, updates 2",
		"web is rolled-back (barred)",
	}},
	{"failed", []string{
		"web launches B and serves [A:2]; admitted 0, updates 1",
		"web is failed (good-image-gone)",
	}},
	{"backoff", []string{
		"web launches B and serves [B:2]; admitted 2, updates 1",
		"web is current ()",
	}},
	{"blocked", []string{
		"web launches A and serves [A:2]; admitted 0, updates 0",
		"web is blocked (change-set-pending)",
	}},
	{"left", []string{
		"web launches B and serves [A:1 B:1]; admitted 1, updates 1",
	}},
	{"refresh", []string{
		"shop launches B and serves [B:2]; admitted 2, updates 1",
		"web launches B and serves [B:2]; admitted 2, updates 1",
		"shop is current ()",
		"shop has refresh-1 done",
		"web is current ()",
		"web has refresh-1 done",
	}},
	{"rollback", []string{
		"shop launches A and serves [A:2]; admitted 4, updates 2",
		"web launches A and serves [A:2]; admitted 4, updates 2",
		"shop is rolled-back (held)",
		"shop has rollback-1 done",
		"web is rolled-back (held)",
		"web has rollback-1 done",
	}},
	{"cancel", []string{
		"web launches B and serves [A:1 B:1]; admitted 1, updates 1",
		"web is waiting (cancelled)",
		"web has cancel-1 done",
	}},
	{"overrides", []string{
		"shop launches A and serves [A:2]; admitted 0, updates 0",
		"web launches B and serves [B:2]; admitted 2, updates 1",
		"shop is waiting (paused)",
		"shop is bypassed",
		"web is current ()",
		"C is quarantined",
	}},
}

func eachRecording(t *testing.T, test func(t *testing.T, u upgrade, lines []line)) {
	keepRecordings(t)
	for format := 1; format <= store.Format; format++ {
		for _, u := range upgrades {
			t.Run(fmt.Sprintf("format %d/%s", format, u.name), func(t *testing.T) { test(t, u, readLines[line](t, recordingPath(u.name, format))) })
		}
	}
}

func TestEveryStepOpensWhole(t *testing.T) {
	eachRecording(t, func(t *testing.T, _ upgrade, lines []line) {
		for _, l := range lines {
			if l.Put != nil && l.Put.Body != nil {
				checkWhole(t, *l.Put)
			}
		}
	})
}

func TestAnUpgradeAtAnyStepCarriesOnToTheRightEnd(t *testing.T) {
	eachRecording(t, func(t *testing.T, u upgrade, lines []line) {
		moments := 0
		for i, l := range lines {
			if l.Moment == "" {
				continue
			}
			moments++
			t.Run(l.Moment, func(t *testing.T) {
				a := upgradedAfter(t, u.name, lines[:i+1])
				a.Run()
				if got := endOf(t, a); !slices.Equal(got, u.end) {
					t.Errorf("after an upgrade at %s:\n got %q\nwant %q", l.At.Format(time.TimeOnly), got, u.end)
				}
			})
		}
		if moments == 0 {
			t.Error("the recording has no moment")
		}
	})
}

// upgradedAfter brings an account to the end of the lines with none of today's code running, and then starts that.
// What was in the gate's queue is lost, as is the rest of a pass that was under way, whose lease ends now.
func upgradedAfter(t *testing.T, name string, lines []line) *account.Account {
	upgraded := false
	a := must(account.New(loadUpgrade(name), account.Options{
		Roller:  idleUntil(&upgraded, account.Of(roller.New)),
		Gate:    idleUntil(&upgraded, account.Of(gate.New)),
		Control: idleUntil(&upgraded, account.Of(control.New)),
	}))
	t.Cleanup(a.Close)
	r := replay{Account: a, recorded: lines[0].IDs, today: watchIDs(a), made: map[string]string{}}
	table := map[store.Key]stored{}
	for _, l := range lines[1:] {
		a.World.RunUntil(l.At)
		switch {
		case l.Call != "":
			check(t, r.call(l))
		case l.Put != nil:
			table[l.Put.key()] = *l.Put
		case l.Delete != nil:
			delete(table, l.Delete.key())
		}
	}
	for _, item := range table {
		text := r.translate(must(json.Marshal(item)))
		item = stored{}
		check(t, json.Unmarshal(text, &item))
		if lease, leased := item.Numbers["leased_until"]; leased && lease != "0" {
			item.Numbers["leased_until"] = fmt.Sprint(a.World.Now().Unix())
		}
		item.put(a.Table)
	}
	upgraded = true
	return a
}

type handlerFunc func(context.Context, []byte) ([]byte, error)

func (f handlerFunc) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	return f(ctx, payload)
}

func idleUntil(upgraded *bool, build account.Factory) account.Factory {
	return func(cfg aws.Config, given settings.Settings, clock settings.Clock) functions.Handler {
		handler := build(cfg, given, clock)
		return handlerFunc(func(ctx context.Context, payload []byte) ([]byte, error) {
			if !*upgraded {
				return []byte("{}"), nil
			}
			return handler.Invoke(ctx, payload)
		})
	}
}

// replay makes a recording's calls in an account whose random ids differ from those recorded.
type replay struct {
	*account.Account
	// recorded and today hold ids by what they stand for.
	recorded map[string]string
	today    func() map[string]string
	// made holds, by its recorded id, today's id of what a call has made.
	made map[string]string
}

func (r replay) translate(text []byte) []byte {
	var pairs []string
	for role, id := range r.today() {
		if recorded, found := r.recorded[role]; found {
			pairs = append(pairs, recorded, id)
		}
	}
	for recorded, id := range r.made {
		pairs = append(pairs, recorded, id)
	}
	return []byte(strings.NewReplacer(pairs...).Replace(string(text)))
}

// call waits for the account a little, as the sandbox may have become slower at something since the recording.
func (r replay) call(l line) (err error) {
	service, name, _ := strings.Cut(l.Call, ":")
	for range 60 {
		input := reflect.New(r.Gateway.Operation(service, name).Input).Interface()
		if err := json.Unmarshal(r.translate(l.Input), input); err != nil {
			return err
		}
		var output any
		if output, err = r.Gateway.Call(ctx, transport.Caller{Principal: l.By, Unseen: true}, input); err == nil {
			if l.Made != "" {
				r.made[l.Made] = idIn(output)
			}
			return nil
		}
		r.RunFor(time.Second)
	}
	return fmt.Errorf("the sandbox no longer takes the recorded %s at %s: %w", l.Call, l.At, err)
}

var shortImages = strings.NewReplacer("ami-0aaaaaaaaaaaaaaaa", "A", "ami-0bbbbbbbbbbbbbbbb", "B", "ami-0cccccccccccccccc", "C")

// endOf words what the account holds, and then what amiroll says.
func endOf(t *testing.T, a *account.Account) (end []string) {
	say := func(format string, args ...any) { end = append(end, shortImages.Replace(fmt.Sprintf(format, args...))) }
	updates := map[string]int{}
	for _, stack := range a.Stacks.Summaries() {
		updates[stack.Name] = stack.Updates
	}
	// A rollback has a control boot only if today's code began it.
	controls := map[string]bool{}
	for _, ended := range sim.Facts[compute.InstanceTerminated](a.World.Journal) {
		controls[ended.Instance] = ended.Why == compute.ByHand && shortImages.Replace(ended.Image) == "A"
	}
	admitted := map[string]int{}
	for _, entered := range sim.Facts[compute.InstanceInService](a.World.Journal) {
		if !controls[entered.Instance] {
			admitted[cmp.Or(entered.Stack, entered.Group)]++
		}
	}
	for _, group := range a.Compute.Tallies() {
		name := group.LogicalID
		if group.Stack != nil {
			name = *group.Stack
		}
		say("%s launches %s and serves %s; admitted %d, updates %d",
			name, group.LaunchImage, strings.TrimPrefix(fmt.Sprint(group.InService), "map"), admitted[name], updates[name])
	}
	var status api.Status
	check(t, json.Unmarshal(must(a.Request(`{"action": "status"}`)), &status))
	for _, w := range status.Workloads {
		say("%s is %s (%s)", w.Name, w.Phase, w.Code)
		if w.Bypassed != nil {
			say("%s is bypassed", w.Name)
		}
		for _, receipt := range w.Receipts {
			say("%s has %s %s", w.Name, receipt.ID, receipt.State)
		}
	}
	for _, quarantine := range status.Quarantines {
		say("%s is quarantined", quarantine.Image)
	}
	for _, problem := range status.Problems {
		say("problem: %s", problem.Reason)
	}
	return end
}
