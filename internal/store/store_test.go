package store_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/table"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
	"github.com/amiroll/amiroll/internal/store"
)

var (
	ctx   = context.Background()
	start = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	key   = store.Key{Partition: "test", Sort: "one"}
)

func newTable() (*store.Table, *table.Table) {
	world := sim.New(start, 1)
	gateway, simulated := transport.New(world), table.New(world, "amiroll")
	gateway.Serve(simulated)
	return store.New(gateway.Config(transport.Caller{Principal: "roller"}), "amiroll"), simulated
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func putRaw(simulated *table.Table, pk, sk string, format int, body string) {
	putItem(simulated, rawItem(pk, sk, format, body))
}

func putItem(simulated *table.Table, item table.Item) {
	must(simulated.PutItem(ctx, &dynamodb.PutItemInput{TableName: aws.String("amiroll"), Item: item}))
}

func rawItem(pk, sk string, format int, body string) table.Item {
	return table.Item{
		"pk": &types.AttributeValueMemberS{Value: pk}, "sk": &types.AttributeValueMemberS{Value: sk},
		"fmt": &types.AttributeValueMemberN{Value: fmt.Sprint(format)}, "rev": &types.AttributeValueMemberN{Value: "1"},
		"body": &types.AttributeValueMemberS{Value: body},
	}
}

func TestAWriteNeverLandsOnARevisionThatItDidNotRead(t *testing.T) {
	records, _ := newTable()
	for round := range 2 {
		first, second := must(store.Get[string](ctx, records, key)), must(store.Get[string](ctx, records, key))
		first.Value, second.Value = fmt.Sprint("first", round), "second"
		check(t, store.Save(ctx, records, first))
		if err := store.Save(ctx, records, second); !errors.Is(err, store.ErrConflict) {
			t.Fatalf("round %d: saving gave %v", round, err)
		}
		if err := store.Delete(ctx, records, second); round > 0 && !errors.Is(err, store.ErrConflict) {
			t.Fatalf("deleting gave %v", err)
		}
		if got := must(store.Get[string](ctx, records, key)).Value; got != first.Value {
			t.Fatalf("round %d: the table has %q", round, got)
		}
	}
}

func TestAppendKeepsTheFirst(t *testing.T) {
	records, _ := newTable()
	check(t, store.Append(ctx, records, key, "first", time.Time{}))
	check(t, store.Append(ctx, records, key, "second", time.Time{}))
	if got := must(store.Get[string](ctx, records, key)).Value; got != "first" {
		t.Errorf("got %q", got)
	}
}

func TestListReadsEveryPage(t *testing.T) {
	records, _ := newTable()
	for i := range 30 {
		check(t, store.Append(ctx, records, store.Key{Partition: "test", Sort: fmt.Sprintf("%02d", i)}, strings.Repeat("x", 100_000), time.Time{}))
	}
	for _, c := range []struct {
		within      store.Range
		count       int
		first, last string
	}{
		{store.Range{Partition: "test"}, 30, "00", "29"},
		{store.Range{Partition: "test", NewestFirst: true, Limit: 25}, 25, "29", "05"},
		{store.Range{Partition: "test", From: "08", To: "21"}, 14, "08", "21"},
	} {
		found, _, err := store.List[string](ctx, records, c.within)
		check(t, err)
		if len(found) != c.count || found[0].Key.Sort != c.first || found[len(found)-1].Key.Sort != c.last {
			t.Errorf("%+v: %d records from %s", c.within, len(found), found[0].Key)
		}
	}
}

func TestARecordFromANewerReleaseIsReportedAndNotTakenForMissing(t *testing.T) {
	records, simulated := newTable()
	putRaw(simulated, store.StatePartition, "workload#web", store.Format+1, `{"name": "web"}`)
	putRaw(simulated, store.StatePartition, "workload#api", store.Format, `{"name": "api"}`)
	putRaw(simulated, store.OrdersPartition, "switches", store.Format+1, `{}`)
	state := must(records.State(ctx))
	if state.Workload("web") != nil || len(state.Records()) != 1 || len(state.Unreadable) != 1 || !errors.Is(state.Unreadable[0].Err, store.ErrNewerFormat) {
		t.Errorf("got %+v", state)
	}
	if _, err := records.Orders(ctx); !errors.Is(err, store.ErrNewerFormat) {
		t.Errorf("overrides that may hold a pause were passed over: %v", err)
	}
}

func TestTheLease(t *testing.T) {
	records, _ := newTable()
	until := start.Add(5 * time.Minute)
	must(records.Lease(ctx, "first", start, until))
	must(records.Lease(ctx, "first", start, until)) // as the SDK does when an answer is lost
	if _, err := records.Lease(ctx, "second", until, until.Add(time.Hour)); !errors.Is(err, store.ErrLeaseTaken) {
		t.Fatalf("a second holder got %v", err)
	}
	check(t, records.Ask(ctx))
	found := must(records.Lease(ctx, "second", until.Add(time.Second), until.Add(time.Hour)))
	if !found.LeasedUntil.Equal(until) || !found.AskedSurvey {
		t.Errorf("the dead holder and the ask were not handed on: %+v", found)
	}
	if _, err := records.Release(ctx, "first", store.Schedule{}); !errors.Is(err, store.ErrConflict) {
		t.Errorf("the old holder's release gave %v", err)
	}
	check(t, records.AskPass(ctx))
	if found := must(records.Release(ctx, "second", store.Schedule{Surveys: 7})); !found.Asked || found.AskedSurvey {
		t.Errorf("what was asked meanwhile: %+v", found)
	}
	if found := must(records.Schedule(ctx)); found.Surveys != 7 || !found.LeasedUntil.IsZero() || !found.Asked {
		t.Errorf("after the release: %+v", found)
	}
}
