package store_test

// The recordings in testdata/upgrades were made by the release that introduced their format: 93b18d6 for format 1.
// This package's tests and scenarios were copied into a checkout of it, and run with -keep-format. A recording
// holds the release's calls that changed the account, and its table at each moment when a workload had reached a
// step that no recording had yet, before and after that step's calls. Neither it nor its scenario is ever edited.

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/store"
)

// line is one line of a recording: the ids, which come first; a call; a change of the table; or a moment to upgrade at.
type line struct {
	At  time.Time         `json:"at,omitzero"`
	IDs map[string]string `json:"ids,omitempty"`

	Call  string          `json:"call,omitempty"`
	By    string          `json:"by,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`
	// Made is the id in the call's answer.
	Made string `json:"made,omitempty"`

	Put    *stored `json:"put,omitempty"`
	Delete *stored `json:"delete,omitempty"`
	Moment string  `json:"moment,omitempty"`
}

func recordingPath(name string, format int) string {
	return fmt.Sprintf("testdata/upgrades/%s.format-%d.jsonl", name, format)
}

func loadUpgrade(name string) *scenario.Scenario {
	return must(scenario.Load("testdata/upgrades/" + name + ".yaml"))
}

func keepRecordings(t *testing.T) {
	seen := map[string]bool{}
	for _, u := range upgrades {
		if _, err := os.Stat(recordingPath(u.name, store.Format)); err != nil && *keepFormat {
			writeLines(t, recordingPath(u.name, store.Format), record(loadUpgrade(u.name), seen))
		}
	}
}

type recorder struct {
	*account.Account
	lines []line
	table map[store.Key]stored
	// journaled counts the journal's entries that have been read.
	journaled int
	// steps is each workload's step, lastStep the one that changed last, and lastCall the latest call since.
	steps              map[string]string
	lastStep, lastCall string
}

func record(s *scenario.Scenario, seen map[string]bool) []line {
	r := &recorder{Account: must(sandbox.New(s, account.Options{})), steps: map[string]string{}}
	defer r.Close()
	ids := watchIDs(r.Account)
	// A request that is made after the upgrade is no part of what was stored.
	from := s.Start
	for _, step := range s.Timeline {
		if step.Invoke != "" {
			from = s.Start.Add(step.After + time.Second/2)
		}
	}
	kept := 0
	r.Gateway.Permit = func(string, string, any) error {
		r.noteCalls()
		for _, moment := range r.moments() {
			if kind := s.Stacks["web"].Template.Path + moment; !seen[kind] && r.World.Now().After(from) {
				seen[kind] = true
				r.noteTable()
				r.lines = append(r.lines, line{At: r.World.Now(), Moment: moment})
				kept = len(r.lines)
			}
		}
		return nil
	}
	r.Run()
	return append([]line{{IDs: ids()}}, r.lines[:kept]...)
}

var emptyField = regexp.MustCompile(`"\w+":(null|""),|,"\w+":(null|"")`)

func (r *recorder) noteCalls() {
	for _, entry := range r.World.Journal[r.journaled:] {
		call, is := entry.Fact.(*sim.Call)
		if !is || call.Err != nil || call.Principal == sim.Outsider || call.Action == "sns:Publish" || call.Action == "lambda:InvokeFunction" {
			continue
		}
		input := emptyField.ReplaceAll(must(json.Marshal(call.Input)), nil)
		r.lines = append(r.lines, line{At: entry.At, Call: call.Action, By: call.Principal, Input: input, Made: idIn(call.Output)})
		// The hook's default result changes at most steps, which makes no new moment.
		if call.Action != "autoscaling:PutLifecycleHook" || strings.HasSuffix(r.lastStep, ",trial") {
			_, r.lastCall, _ = strings.Cut(call.Action, ":")
		}
	}
	r.journaled = len(r.World.Journal)
}

// moments names the steps that workloads are at, the latest with the call that followed it, and orders not yet seen.
func (r *recorder) moments() (moments []string) {
	answered := ""
	for _, item := range r.Table.Items(store.StatePartition) {
		if item := storedOf(item); strings.HasPrefix(item.SK, "workload#") {
			step := stepOf(item.Body)
			if answered += step; r.steps[item.SK] != step {
				r.steps[item.SK], r.lastStep, r.lastCall = step, step, ""
			}
			moments = append(moments, step)
		}
	}
	if r.lastCall != "" {
		moments = append(moments, r.lastStep+"+"+r.lastCall)
	}
	for _, item := range r.Table.Items(store.OrdersPartition) {
		if _, id, _ := strings.Cut(strings.TrimPrefix(storedOf(item).SK, "order#"), "#"); !strings.Contains(answered, id) {
			moments = append(moments, id+":stored")
		}
	}
	return moments
}

// stepMarks tell a record's steps apart: its phase, its code, the fields that are set and its answers to orders.
var stepMarks = regexp.MustCompile(`"(trial|pins|change_set|executed|refreshes|stop|undo|back|capacity|stuck|setback|refused|left)":` +
	`|"phase":"([\w-]+)"|"why":\{"code":"([\w-]+)"|"id":"(\w+-1)"[^{}]*"state":"(\w+)"`)

func stepOf(record []byte) string {
	var marks []string
	for _, found := range stepMarks.FindAllStringSubmatch(string(record), -1) {
		if mark := strings.Join(strings.Fields(strings.Join(found[1:], " ")), ":"); !slices.Contains(marks, mark) {
			marks = append(marks, mark)
		}
	}
	return strings.Join(marks, ",")
}

func (r *recorder) noteTable() {
	before, now := r.table, r.World.Now()
	r.table = map[store.Key]stored{}
	for _, item := range tableOf(r.Account) {
		if r.table[item.key()] = item; !reflect.DeepEqual(before[item.key()], item) {
			r.lines = append(r.lines, line{At: now, Put: &item})
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(before), func(a, b store.Key) int { return strings.Compare(a.String(), b.String()) }) {
		if _, remains := r.table[key]; !remains {
			r.lines = append(r.lines, line{At: now, Delete: &stored{PK: key.Partition, SK: key.Sort}})
		}
	}
}

var uuid = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

func idIn(output any) string { return string(uuid.Find(must(json.Marshal(output)))) }

// watchIDs names a new account's random ids, and those to come, by what they stand for, as in "web/Group instance 3".
func watchIDs(a *account.Account) func() map[string]string {
	ids, counts := map[string]string{}, map[string]int{}
	add := func(kind, id string) {
		counts[kind]++
		ids[fmt.Sprint(kind, " ", counts[kind])] = id
	}
	for _, stack := range a.Stacks.Stacks() {
		add(stack.Name+" stack", stack.ID)
	}
	for _, group := range a.Compute.Groups() {
		label := group.Where().Label()
		add(label+" template", group.Launch.Template.ID)
		if group.Stack != "" {
			add(label+" group", group.Name)
		}
		for _, instance := range group.Instances {
			add(label+" instance", instance.ID)
		}
	}
	bus := a.World.Bus
	a.World.Bus = func(event sim.Event) {
		if detail, _ := event.Detail.(map[string]any); detail["LifecycleActionToken"] != nil {
			add(a.Compute.Group(detail["AutoScalingGroupName"].(string)).Where().Label()+" token", detail["LifecycleActionToken"].(string))
		}
		bus(event)
	}
	read := len(a.World.Journal)
	return func() map[string]string {
		for _, launch := range sim.Facts[compute.InstanceLaunched](a.World.Journal[read:]) {
			add(launch.Label()+" instance", launch.Instance)
		}
		read = len(a.World.Journal)
		return ids
	}
}
