package store

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

const keysPerCall = 100

// getMany reads items consistently, and leaves out those that do not exist.
func (t *Table) getMany(ctx context.Context, keys []Key) (map[Key]item, error) {
	var unread []item
	named := map[Key]bool{}
	for _, key := range keys {
		// DynamoDB refuses a batch that names a key twice.
		if !named[key] {
			unread, named[key] = append(unread, key.item()), true
		}
	}
	items := map[Key]item{}
	for len(unread) > 0 {
		size := min(len(unread), keysPerCall)
		out, err := t.client.BatchGetItem(ctx, &dynamodb.BatchGetItemInput{
			RequestItems: map[string]types.KeysAndAttributes{*t.name: {Keys: unread[:size], ConsistentRead: aws.Bool(true)}},
		})
		if err != nil {
			return nil, err
		}
		for _, found := range out.Responses[*t.name] {
			items[keyOf(found)] = found
		}
		// A call that can process no key fails, and the SDK backs off, so this ends.
		unread = slices.Concat(out.UnprocessedKeys[*t.name].Keys, unread[size:])
	}
	return items, nil
}

// pick decodes the named records out of a batch, as Get would. It leaves out those that cannot be read.
func pick[T any](items map[Key]item, names []string, keyOf func(string) Key) map[string]*Record[T] {
	records := map[string]*Record[T]{}
	for _, name := range names {
		if found, exists := items[keyOf(name)]; !exists {
			records[name] = &Record[T]{Key: keyOf(name)}
		} else if record, err := decode[T](found); err == nil {
			records[name] = record
		}
	}
	return records
}
