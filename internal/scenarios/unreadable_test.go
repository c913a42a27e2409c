package scenarios

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/amiroll/amiroll/internal/store"
)

// spoil puts a record of a format to come at the key.
func (w *world) spoil(key store.Key) {
	w.t.Helper()
	item := map[string]types.AttributeValue{
		"pk": &types.AttributeValueMemberS{Value: key.Partition}, "sk": &types.AttributeValueMemberS{Value: key.Sort},
		"fmt": &types.AttributeValueMemberN{Value: "99"}, "rev": &types.AttributeValueMemberN{Value: "99"},
	}
	if _, err := w.Table.PutItem(w.t.Context(), &dynamodb.PutItemInput{TableName: new("amiroll"), Item: item}); err != nil {
		w.t.Fatal(err)
	}
}

func TestOneUnreadableRecordDoesNotFreezeAFailingRollout(t *testing.T) {
	records := map[string]func(*world) store.Key{
		"verdict": func(w *world) store.Key {
			return store.Key{Partition: store.VerdictPartition + w.group("web").Name, Sort: store.SortableTime(w.World.Now()) + "#i-0"}
		},
		"gate config": func(w *world) store.Key {
			return store.Key{Partition: store.GateConfigPartition, Sort: w.group("web").Name}
		},
		"alias history": func(*world) store.Key { return store.Key{Partition: store.StatePartition, Sort: "alias#" + alias} },
		"boot": func(w *world) store.Key {
			instances := w.group("web").Instances
			return store.Key{Partition: store.BootPartition + instances[len(instances)-1].ID, Sort: "boot"}
		},
		"order": func(w *world) store.Key {
			return store.Key{Partition: store.OrdersPartition, Sort: "order#" + store.SortableTime(w.World.Now()) + "#lost"}
		},
	}
	cases := map[string]func(*testing.T){}
	for name, key := range records {
		for moment, launches := range map[string]int{"at rest": 0, "in mid-rollout": 1} {
			if name == "boot" && launches > 0 {
				// The gate leaves such a held launch to the hook's default result, which the checkers rightly report.
				continue
			}
			cases[name+" "+moment] = func(t *testing.T) {
				w := newWorld(t, onAlias)
				w.publish(badImage)
				w.RunFor(6 * time.Minute)
				w.runUntil("a launch", func() bool { return w.tally("web").Launched >= launches })
				w.spoil(key(w))
				w.runTo("03:30")
				w.wantNeverServed("web", badImage)
				w.wantOn("web", oldImage)
				want(w, "a person is needed", w.status("web").ActionNeeded, true)
			}
		}
	}
	each(t, cases, func(t *testing.T, test func(*testing.T)) { test(t) })
}
