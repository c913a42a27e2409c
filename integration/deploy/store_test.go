//go:build integration

package deploy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/amiroll/amiroll/internal/store"
)

// The sandbox's DynamoDB and the store were written side by side. moto is a second opinion.
func TestTheStoreOnMoto(t *testing.T) {
	t.Parallel()
	cfg := configFor(startMoto(t))
	client := dynamodb.NewFromConfig(cfg)
	_, err := client.CreateTable(t.Context(), &dynamodb.CreateTableInput{
		TableName: new("amiroll"), BillingMode: types.BillingModePayPerRequest,
		KeySchema: []types.KeySchemaElement{
			{AttributeName: new("pk"), KeyType: types.KeyTypeHash}, {AttributeName: new("sk"), KeyType: types.KeyTypeRange},
		},
		AttributeDefinitions: []types.AttributeDefinition{
			{AttributeName: new("pk"), AttributeType: types.ScalarAttributeTypeS}, {AttributeName: new("sk"), AttributeType: types.ScalarAttributeTypeS},
		},
	})
	check(t, err)
	table := store.New(cfg, "amiroll")
	t.Run("writes only over what was read", func(t *testing.T) { testConditionalWrites(t, table) })
	t.Run("appends once", func(t *testing.T) { testAppend(t, table) })
	t.Run("leases to one holder at a time", func(t *testing.T) { testLease(t, table) })
	t.Run("lists past a megabyte", func(t *testing.T) { testPaging(t, table, client) })
}

func get(t *testing.T, table *store.Table, key store.Key) *store.Record[string] {
	t.Helper()
	record, err := store.Get[string](t.Context(), table, key)
	check(t, err)
	return record
}

func testConditionalWrites(t *testing.T, table *store.Table) {
	key := store.Key{Partition: store.StatePartition, Sort: "web"}
	for _, value := range []string{"created", "changed"} {
		winner, loser := get(t, table, key), get(t, table, key)
		winner.Value, loser.Value = value, "lost"
		check(t, store.Save(t.Context(), table, winner))
		if err := store.Save(t.Context(), table, loser); !errors.Is(err, store.ErrConflict) {
			t.Errorf("a second save gave %v, want a conflict", err)
		}
		if err := store.Delete(t.Context(), table, loser); loser.Exists() && !errors.Is(err, store.ErrConflict) {
			t.Errorf("a stale delete gave %v, want a conflict", err)
		}
		if got := get(t, table, key).Value; got != value {
			t.Errorf("the table holds %q, want %q", got, value)
		}
	}
	check(t, store.Delete(t.Context(), table, get(t, table, key)))
	if get(t, table, key).Exists() {
		t.Error("the record is still there")
	}
}

func testAppend(t *testing.T, table *store.Table) {
	key, expires := store.Key{Partition: store.HistoryPartition, Sort: "once"}, time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)
	check(t, store.Append(t.Context(), table, key, "first", expires))
	check(t, store.Append(t.Context(), table, key, "second", time.Time{}))
	if got := get(t, table, key); got.Value != "first" || !got.Expires.Equal(expires) {
		t.Errorf("the table holds %q until %s", got.Value, got.Expires)
	}
}

func testLease(t *testing.T, table *store.Table) {
	ctx, now := t.Context(), time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	lease := func(holder string, at time.Duration) (store.Schedule, error) {
		return table.Lease(ctx, holder, now.Add(at), now.Add(at+5*time.Minute))
	}
	for _, at := range []time.Duration{0, time.Minute} {
		_, err := lease("first", at)
		check(t, err)
	}
	if _, err := lease("second", 5*time.Minute); !errors.Is(err, store.ErrLeaseTaken) {
		t.Errorf("taking a renewed lease gave %v", err)
	}
	check(t, table.Ask(ctx))
	if before, err := lease("second", 7*time.Minute); err != nil || !before.AskedSurvey {
		t.Errorf("taking an expired lease gave %+v and %v, want what had been asked", before, err)
	}
	if _, err := table.Release(ctx, "first", store.Schedule{Surveys: 1}); !errors.Is(err, store.ErrConflict) {
		t.Errorf("releasing a lost lease gave %v", err)
	}
	_, err := table.Release(ctx, "second", store.Schedule{Surveys: 2})
	check(t, err)
	if schedule, err := table.Schedule(ctx); err != nil || schedule.Surveys != 2 || schedule.Asked || !schedule.LeasedUntil.IsZero() {
		t.Errorf("the released schedule is %+v, with %v", schedule, err)
	}
}

func testPaging(t *testing.T, table *store.Table, client *dynamodb.Client) {
	var keys []string
	for i := range 30 {
		keys = append(keys, fmt.Sprintf("stack#%02d", i))
	}
	for _, key := range append([]string{"other", "template#00"}, keys...) {
		check(t, store.Append(t.Context(), table, store.Key{Partition: store.CachePartition, Sort: key}, strings.Repeat("x", 100_000), time.Time{}))
	}
	page, err := client.Query(t.Context(), &dynamodb.QueryInput{
		TableName: new("amiroll"), KeyConditionExpression: new("pk = :pk"),
		ExpressionAttributeValues: map[string]types.AttributeValue{":pk": &types.AttributeValueMemberS{Value: store.CachePartition}},
	})
	check(t, err)
	if len(page.Items) > 15 {
		t.Fatalf("moto returned %d items at once, so paging would go untested", len(page.Items))
	}

	newest := store.Prefixed(store.CachePartition, "stack#")
	newest.NewestFirst, newest.Limit = true, 25
	backwards := slices.Clone(keys)
	slices.Reverse(backwards)
	for within, want := range map[store.Range][]string{
		store.Prefixed(store.CachePartition, "stack#"):                 keys,
		{Partition: store.CachePartition, From: keys[3], To: keys[27]}: keys[3:28],
		newest: backwards[:25],
	} {
		records, unreadable, err := store.List[string](t.Context(), table, within)
		check(t, err)
		var got []string
		for _, record := range records {
			got = append(got, record.Key.Sort)
		}
		if !slices.Equal(got, want) || len(unreadable) > 0 {
			t.Errorf("%+v gave %v and the unreadable %v, want %v", within, got, unreadable, want)
		}
	}
}
