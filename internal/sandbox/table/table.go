// Package table plays amiroll's DynamoDB table. minidyn judges every write; reads come from an index beside it,
// because minidyn answers a query by evaluating its condition on every item, and does not page by size.
package table

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	minidyn "github.com/truora/minidyn/aws-v2/client"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// Item is a DynamoDB item.
type Item = map[string]types.AttributeValue

// staleFor is how long after a write a read that is not consistent may still miss it.
const staleFor = time.Second

// Table has the string keys pk and sk, and time to live on "expires".
type Table struct {
	Usage Usage

	world      *sim.World
	name       string
	engine     *minidyn.Client
	partitions map[string]*partition
}

// partition is a minidyn table of its own, since minidyn sorts a table's keys at each insertion.
type partition struct {
	engineName *string
	keys       []string
	rows       map[string]row
}

type row struct {
	item, previous Item
	written        time.Time
	size           int
}

// New returns an empty table.
func New(world *sim.World, name string) *Table {
	return &Table{world: world, name: name, engine: minidyn.NewClient(), partitions: map[string]*partition{}}
}

// Items returns a partition's items in order, for tests to read.
func (t *Table) Items(pk string) []Item {
	var items []Item
	if found := t.partitions[pk]; found != nil {
		for _, sk := range found.keys {
			items = append(items, found.rows[sk].item)
		}
	}
	return items
}

func invalid(format string, args ...any) error {
	return sim.Refuse("ValidationException", format, args...)
}

func (t *Table) checkName(name *string) error {
	if aws.ToString(name) != t.name {
		return &types.ResourceNotFoundException{Message: new("Requested resource not found")}
	}
	return nil
}

func textOf(value types.AttributeValue) string {
	if text, ok := value.(*types.AttributeValueMemberS); ok {
		return text.Value
	}
	return ""
}

func (t *Table) keyOf(table *string, item Item) (pk, sk string, err error) {
	const longestPartitionKey, longestSortKey = 2048, 1024
	pk, sk = textOf(item["pk"]), textOf(item["sk"])
	if pk == "" || sk == "" || len(pk) > longestPartitionKey || len(sk) > longestSortKey {
		return "", "", invalid("One or more parameter values were invalid: pk and sk must be strings of 1 to 2048 and 1 to 1024 bytes")
	}
	return pk, sk, t.checkName(table)
}

// open returns the partition that a write goes to.
func (t *Table) open(ctx context.Context, table *string, item Item) (*partition, string, error) {
	pk, sk, err := t.keyOf(table, item)
	if err != nil {
		return nil, "", err
	}
	found := t.partitions[pk]
	if found == nil {
		found = &partition{engineName: new("partition" + strconv.Itoa(len(t.partitions))), rows: map[string]row{}}
		if err := minidyn.AddTable(ctx, t.engine, *found.engineName, "pk", "sk"); err != nil {
			return nil, "", err
		}
		t.partitions[pk] = found
	}
	return found, sk, nil
}

// GetItem reads one item.
func (t *Table) GetItem(_ context.Context, in *dynamodb.GetItemInput) (*dynamodb.GetItemOutput, error) {
	pk, sk, err := t.keyOf(in.TableName, in.Key)
	switch {
	case err != nil:
		return nil, err
	case len(in.Key) != 2:
		return nil, invalid("The provided key element does not match the schema")
	case in.ProjectionExpression != nil:
		return nil, sim.Unmodelled("ProjectionExpression")
	}
	out, size := &dynamodb.GetItemOutput{}, 0
	if found := t.partitions[pk]; found != nil {
		out.Item, size = t.read(found.rows[sk], in.ConsistentRead), found.rows[sk].size
	}
	t.Usage.noteRead(min(size, 1), size, in.ConsistentRead)
	return out, nil
}

func (t *Table) read(found row, consistent *bool) Item {
	if !aws.ToBool(consistent) && t.world.Now().Sub(found.written) < staleFor && t.world.Chance(t.world.StaleReads) {
		return maps.Clone(found.previous)
	}
	return maps.Clone(found.item)
}

// PutItem writes one item, if its condition holds.
func (t *Table) PutItem(ctx context.Context, in *dynamodb.PutItemInput) (*dynamodb.PutItemOutput, error) {
	into, sk, err := t.open(ctx, in.TableName, in.Item)
	if err != nil {
		return nil, err
	}
	if sizeOf(in.Item) > itemLimit {
		return nil, invalid("Item size has exceeded the maximum allowed size")
	}
	t.Usage.noteWrite(into.rows[sk].size, sizeOf(in.Item))
	routed, before := *in, into.rows[sk].item
	routed.TableName = into.engineName
	if _, err := t.engine.PutItem(ctx, &routed); err != nil {
		return nil, err
	}
	t.index(into, sk, maps.Clone(in.Item))
	if in.ReturnValues == types.ReturnValueAllOld {
		return &dynamodb.PutItemOutput{Attributes: before}, nil
	}
	return &dynamodb.PutItemOutput{}, nil
}

// UpdateItem changes or creates one item, if its condition holds.
func (t *Table) UpdateItem(ctx context.Context, in *dynamodb.UpdateItemInput) (*dynamodb.UpdateItemOutput, error) {
	into, sk, err := t.open(ctx, in.TableName, in.Key)
	if err != nil {
		return nil, err
	}
	routed := *in
	routed.TableName = into.engineName
	before := into.rows[sk].size
	defer func() { t.Usage.noteWrite(before, into.rows[sk].size) }()
	out, err := t.engine.UpdateItem(ctx, &routed)
	if err != nil {
		return nil, err
	}
	updated, err := t.engine.GetItem(ctx, &dynamodb.GetItemInput{TableName: into.engineName, Key: in.Key})
	if err != nil {
		return nil, err
	}
	if sizeOf(updated.Item) > itemLimit {
		if err := t.restore(ctx, into, in.Key, into.rows[sk].item); err != nil {
			return nil, err
		}
		return nil, invalid("Item size to update has exceeded the maximum allowed size")
	}
	t.index(into, sk, updated.Item)
	return out, nil
}

// restore puts minidyn's copy of an item back as it was; nil if there was none.
func (t *Table) restore(ctx context.Context, into *partition, key, item Item) (err error) {
	if item == nil {
		_, err = t.engine.DeleteItem(ctx, &dynamodb.DeleteItemInput{TableName: into.engineName, Key: key})
	} else {
		_, err = t.engine.PutItem(ctx, &dynamodb.PutItemInput{TableName: into.engineName, Item: item})
	}
	return err
}

// DeleteItem removes one item, if its condition holds.
func (t *Table) DeleteItem(ctx context.Context, in *dynamodb.DeleteItemInput) (*dynamodb.DeleteItemOutput, error) {
	from, sk, err := t.open(ctx, in.TableName, in.Key)
	if err != nil {
		return nil, err
	}
	routed := *in
	routed.TableName = from.engineName
	t.Usage.noteWrite(from.rows[sk].size, 0)
	out, err := t.engine.DeleteItem(ctx, &routed)
	if err != nil {
		return nil, err
	}
	from.remove(sk)
	return out, nil
}

func (p *partition) remove(sk string) {
	if at, found := slices.BinarySearch(p.keys, sk); found {
		p.keys = slices.Delete(p.keys, at, at+1)
		delete(p.rows, sk)
	}
}

func (t *Table) index(into *partition, sk string, item Item) {
	previous := into.rows[sk].item
	if at, found := slices.BinarySearch(into.keys, sk); !found {
		into.keys = slices.Insert(into.keys, at, sk)
	}
	into.rows[sk] = row{item, previous, t.world.Now(), sizeOf(item)}
	if expires := expiryOf(item); expires != 0 && expires != expiryOf(previous) {
		t.expireLater(into, sk, expires)
	}
}
