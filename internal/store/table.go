// Package store keeps amiroll's records in DynamoDB: versioned JSON, written conditionally.
package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Format is the version of the records that this release writes.
const Format = 1

var (
	// ErrConflict means that the record changed since it was read.
	ErrConflict = errors.New("the record changed since it was read")
	// ErrNewerFormat means that a later release wrote the record, which must be left alone.
	ErrNewerFormat = errors.New("written by a newer release of amiroll")
)

// UnreadableError is the error for a record that is damaged, or from a newer release.
type UnreadableError struct{ error }

// Unwrap adds a fault that says that trying again cannot help.
func (e *UnreadableError) Unwrap() []error {
	return []error{e.error, &fleet.Fault{Kind: fleet.Rejected, Action: "dynamodb:Query", Code: fleet.UnreadableRecord, Message: e.Error()}}
}

// IsUnreadable reports whether the error is that of such a record.
func IsUnreadable(err error) bool {
	_, found := errors.AsType[*UnreadableError](err)
	return found
}

// Table is the install's table: string keys pk and sk, and time to live on "expires".
type Table struct {
	client *dynamodb.Client
	name   *string
}

// New returns the table of that name.
func New(cfg aws.Config, name string) *Table {
	return &Table{client: dynamodb.NewFromConfig(cfg), name: &name}
}

// Key places a record.
type Key struct{ Partition, Sort string }

// Record is a value as read from the table, or one not yet stored.
type Record[T any] struct {
	Key   Key
	Value T
	// Expires is when DynamoDB may delete the record; zero for never.
	Expires time.Time

	revision int64
	// stored stands for the body in the table, a copy of which would double what a large fleet's records take.
	stored digest
}

type digest [sha256.Size]byte

// Exists reports whether the record was found in the table, or has been saved.
func (r *Record[T]) Exists() bool { return r.revision > 0 }

// Holds reports whether the table has this value already.
func (r *Record[T]) Holds(value T) bool {
	body, err := json.Marshal(value)
	return err == nil && sha256.Sum256(body) == r.stored
}

type item = map[string]types.AttributeValue

// Get reads a record consistently. A missing one is no error: it has the zero value, and can be saved.
func Get[T any](ctx context.Context, t *Table, key Key) (*Record[T], error) {
	out, err := t.client.GetItem(ctx, &dynamodb.GetItemInput{TableName: t.name, Key: key.item(), ConsistentRead: aws.Bool(true)})
	if err != nil {
		return nil, err
	}
	if len(out.Item) == 0 {
		return &Record[T]{Key: key}, nil
	}
	return decode[T](out.Item)
}

// Save writes the record if its value has changed, and only over the revision that was read.
func Save[T any](ctx context.Context, t *Table, record *Record[T]) error {
	body, err := json.Marshal(record.Value)
	if err != nil {
		return fmt.Errorf("encoding record %s: %w", record.Key, err)
	}
	written := sha256.Sum256(body)
	if written == record.stored {
		return nil
	}
	input := &dynamodb.PutItemInput{TableName: t.name, Item: encode(record.Key, string(body), record.revision+1, record.Expires)}
	input.ConditionExpression, input.ExpressionAttributeValues = unchangedSince(record.revision)
	if _, err := t.client.PutItem(ctx, input); err != nil {
		return asConflict(err)
	}
	record.revision++
	record.stored = written
	return nil
}

// Append stores a value that never changes. A repeat leaves the first one in place.
func Append[T any](ctx context.Context, t *Table, key Key, value T, expires time.Time) error {
	err := Save(ctx, t, &Record[T]{Key: key, Value: value, Expires: expires})
	if errors.Is(err, ErrConflict) {
		return nil
	}
	return err
}

// Delete removes the record, unless it has changed since it was read.
func Delete[T any](ctx context.Context, t *Table, record *Record[T]) error {
	if !record.Exists() {
		return nil
	}
	input := &dynamodb.DeleteItemInput{TableName: t.name, Key: record.Key.item()}
	input.ConditionExpression, input.ExpressionAttributeValues = unchangedSince(record.revision)
	if _, err := t.client.DeleteItem(ctx, input); err != nil {
		return asConflict(err)
	}
	record.revision, record.stored = 0, digest{}
	return nil
}

func unchangedSince(revision int64) (*string, item) {
	if revision == 0 {
		return aws.String("attribute_not_exists(pk)"), nil
	}
	return aws.String("rev = :rev"), item{":rev": number(revision)}
}

func asConflict(err error) error {
	if _, failed := errors.AsType[*types.ConditionalCheckFailedException](err); failed {
		return ErrConflict
	}
	return err
}

func (k Key) String() string { return k.Partition + "/" + k.Sort }

func (k Key) item() item { return item{"pk": text(k.Partition), "sk": text(k.Sort)} }

func encode(key Key, body string, revision int64, expires time.Time) item {
	encoded := key.item()
	encoded["fmt"], encoded["rev"], encoded["body"] = number(Format), number(revision), text(body)
	if !expires.IsZero() {
		encoded["expires"] = number(expires.Unix())
	}
	return encoded
}

func decode[T any](found item) (*Record[T], error) {
	body := []byte(textOf(found["body"]))
	record := &Record[T]{Key: keyOf(found), revision: numberOf(found["rev"]), stored: sha256.Sum256(body)}
	if format := numberOf(found["fmt"]); format > Format {
		return nil, &UnreadableError{fmt.Errorf("record %s has format %d: %w", record.Key, format, ErrNewerFormat)}
	}
	if expires := numberOf(found["expires"]); expires != 0 {
		record.Expires = time.Unix(expires, 0).UTC()
	}
	if err := json.Unmarshal(body, &record.Value); err != nil {
		return nil, &UnreadableError{fmt.Errorf("record %s is damaged: %w", record.Key, err)}
	}
	return record, nil
}

func keyOf(found item) Key { return Key{textOf(found["pk"]), textOf(found["sk"])} }

func text(value string) types.AttributeValue { return &types.AttributeValueMemberS{Value: value} }

func number(value int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(value, 10)}
}

func textOf(value types.AttributeValue) string {
	if found, ok := value.(*types.AttributeValueMemberS); ok {
		return found.Value
	}
	return ""
}

func numberOf(value types.AttributeValue) int64 {
	found, ok := value.(*types.AttributeValueMemberN)
	if !ok {
		return 0
	}
	parsed, _ := strconv.ParseInt(found.Value, 10, 64)
	return parsed
}
