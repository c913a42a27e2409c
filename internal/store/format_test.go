package store_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/table"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/trust"
)

var keepFormat = flag.Bool("keep-format", false, "write the fixture of the present format, if it has none")

// stored is one item of a fixture. A fixture is never edited: it stands for what users have in their tables.
type stored struct {
	PK   string          `json:"pk"`
	SK   string          `json:"sk"`
	Fmt  int             `json:"fmt,omitempty"`
	Body json.RawMessage `json:"body,omitempty"`
	// Numbers are the item's other attributes, such as the schedule's lease.
	Numbers map[string]string `json:"numbers,omitempty"`
}

func storedOf(item table.Item) stored {
	text := func(name string) string {
		if value, found := item[name].(*types.AttributeValueMemberS); found {
			return value.Value
		}
		return ""
	}
	s := stored{PK: text("pk"), SK: text("sk"), Body: []byte(text("body")), Numbers: map[string]string{}}
	for name, value := range item {
		if number, is := value.(*types.AttributeValueMemberN); is && name == "fmt" {
			s.Fmt = must(strconv.Atoi(number.Value))
		} else if is && name != "rev" {
			s.Numbers[name] = number.Value
		}
	}
	return s
}

func (s stored) key() store.Key { return store.Key{Partition: s.PK, Sort: s.SK} }

func (s stored) put(simulated *table.Table) {
	item := rawItem(s.PK, s.SK, s.Fmt, string(s.Body))
	for name, number := range s.Numbers {
		item[name] = &types.AttributeValueMemberN{Value: number}
	}
	putItem(simulated, item)
}

func tableOf(a *account.Account) (items []stored) {
	partitions := []string{
		store.SchedulePartition, store.StatePartition, store.GateConfigPartition, store.CachePartition,
		store.HistoryPartition, store.OrdersPartition, store.RequestsPartition,
	}
	var instances []string
	for _, launch := range sim.Facts[compute.InstanceLaunched](a.World.Journal) {
		instances = append(instances, launch.Instance)
	}
	for _, group := range a.Compute.Groups() {
		partitions = append(partitions, store.VerdictPartition+group.Name)
		for _, instance := range group.Instances {
			instances = append(instances, instance.ID)
		}
	}
	for _, instance := range slices.Compact(slices.Sorted(slices.Values(instances))) {
		partitions = append(partitions, store.BootPartition+instance)
	}
	for _, pk := range partitions {
		for _, item := range a.Table.Items(pk) {
			items = append(items, storedOf(item))
		}
	}
	return items
}

func readLines[T any](t *testing.T, path string) (items []T) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v; write it with -keep-format", err)
	}
	for line := range strings.Lines(string(text)) {
		items = append(items, *new(T))
		check(t, json.Unmarshal([]byte(line), &items[len(items)-1]))
	}
	return items
}

func writeLines[T any](t *testing.T, path string, items []T) {
	var text []byte
	for _, item := range items {
		text = append(append(text, must(json.Marshal(item))...), '\n')
	}
	check(t, os.WriteFile(path, text, 0o644))
}

func fixturePath(format int) string { return fmt.Sprintf("testdata/format-%d.jsonl", format) }

func eachFormat(t *testing.T, test func(*testing.T, []stored)) {
	if _, err := os.Stat(fixturePath(store.Format)); err != nil && *keepFormat {
		a := must(sandbox.New(must(scenario.Load("testdata/fleet.yaml")), account.Options{}))
		defer a.Close()
		a.Run()
		writeLines(t, fixturePath(store.Format), tableOf(a))
	}
	for format := 1; format <= store.Format; format++ {
		t.Run(fmt.Sprint("format ", format), func(t *testing.T) { test(t, readLines[stored](t, fixturePath(format))) })
	}
}

// resave loads a record as its type, and saves that under another key.
func resave[T any](records *store.Table, from, to store.Key) error {
	return store.Save(ctx, records, &store.Record[T]{Key: to, Value: must(store.Get[T](ctx, records, from)).Value})
}

// The cache is left out, as losing it costs only calls; requests are read through control.
var resavers = map[string]func(records *store.Table, from, to store.Key) error{
	"agenda/": resave[store.Schedule], "card/": resave[store.GateConfig], "history/": resave[rollout.Event],
	"state/workload#": resave[rollout.Record], "state/alias#": resave[trust.History], "state/policy#": resave[string], "state/notices": resave[store.Notices],
	"orders/order#": resave[directive.Order], "orders/switches": resave[directive.Overrides],
	"boot#": resave[admission.Boot], "verdict#": resave[fleet.Verdict],
}

// checkWhole wants every field of the item to survive being loaded and saved.
func checkWhole(t *testing.T, item stored) {
	t.Helper()
	for prefix, resave := range resavers {
		if !strings.HasPrefix(item.key().String(), prefix) {
			continue
		}
		records, simulated := newTable()
		item.put(simulated)
		check(t, resave(records, item.key(), key))
		var before, after any
		check(t, json.Unmarshal(item.Body, &before))
		check(t, json.Unmarshal(storedOf(simulated.Items(key.Partition)[0]).Body, &after))
		if lost := firstLost(before, after); lost != "" {
			t.Errorf("%s loses %s", item.key(), lost)
		}
		return
	}
	if item.PK != store.CachePartition && item.PK != store.RequestsPartition {
		t.Errorf("nothing reads %s", item.key())
	}
}

func TestEveryFormatOpensWhole(t *testing.T) {
	eachFormat(t, func(t *testing.T, items []stored) {
		for _, item := range items {
			checkWhole(t, item)
		}
		for prefix := range resavers {
			if !slices.ContainsFunc(items, func(item stored) bool { return strings.HasPrefix(item.key().String(), prefix) }) {
				t.Errorf("the fixture has no record under %s", prefix)
			}
		}
	})
}

// firstLost allows a later release to add fields, but not to drop or change one.
func firstLost(before, after any) string {
	switch before := before.(type) {
	case map[string]any:
		fields, _ := after.(map[string]any)
		for name, value := range before {
			if lost := firstLost(value, fields[name]); lost != "" {
				return "." + name + lost
			}
		}
		return ""
	case []any:
		if items, _ := after.([]any); len(items) == len(before) {
			for i := range before {
				if lost := firstLost(before[i], items[i]); lost != "" {
					return fmt.Sprintf("[%d]%s", i, lost)
				}
			}
			return ""
		}
	}
	if reflect.DeepEqual(before, after) {
		return ""
	}
	return fmt.Sprintf(" = %v", before)
}

func TestEveryFormatStillHoldsBackWhatItHeldBack(t *testing.T) {
	eachFormat(t, func(t *testing.T, items []stored) {
		s := must(scenario.Load("testdata/fleet.yaml"))
		// The same stacks a week later, with the aliases already moved and nobody asking for anything.
		s.Start = time.Date(2027, 1, 17, 0, 50, 0, 0, time.UTC)
		s.Timeline = slices.DeleteFunc(s.Timeline, func(step scenario.Step) bool { return step.SetParameter == nil })
		for i := range s.Timeline {
			s.Timeline[i].After = 0
		}
		a := must(sandbox.New(s, account.Options{}))
		defer a.Close()
		for _, item := range items {
			item.put(a.Table)
		}
		history := string(must(a.Request(`{"action": "history", "since": "2027-01-01T00:00:00Z"}`)))
		for _, want := range []string{"migration", "undo-1", "rolled-back", "quarantined", "finished"} {
			if !strings.Contains(history, want) {
				t.Errorf("the history lacks %q", want)
			}
		}
		a.RunFor(time.Hour)
		var status struct{ Workloads []rollout.Status }
		check(t, json.Unmarshal(must(a.Request(`{"action": "status"}`)), &status))
		var got []string
		for _, workload := range status.Workloads {
			got = append(got, fmt.Sprint(workload.Name, " ", workload.Phase, " ", workload.Code))
		}
		const want = "api rolled-back held, jobs waiting paused, shop rolled-back barred, web rolled-back barred"
		if launches := sim.Facts[compute.InstanceLaunched](a.World.Journal); strings.Join(got, ", ") != want || len(launches) > 0 {
			t.Errorf("in the next window: %v, and %d launches", got, len(launches))
		}
	})
}
