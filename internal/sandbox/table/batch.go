package table

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const mostKeys = 100

// BatchGetItem reads items, in no set order. With short pages it leaves some keys unprocessed, but never all.
func (t *Table) BatchGetItem(ctx context.Context, in *dynamodb.BatchGetItemInput) (*dynamodb.BatchGetItemOutput, error) {
	asked, named := in.RequestItems[t.name]
	switch {
	case !named || len(in.RequestItems) > 1:
		return nil, t.checkName(nil)
	case len(asked.Keys) == 0 || len(asked.Keys) > mostKeys:
		return nil, invalid("Too many items requested for the BatchGetItem call, or none")
	case asked.ProjectionExpression != nil:
		return nil, sim.Unmodelled("ProjectionExpression")
	}
	seen := map[[2]string]bool{}
	for _, key := range asked.Keys {
		both := [2]string{textOf(key["pk"]), textOf(key["sk"])}
		if seen[both] {
			return nil, invalid("Provided list of item keys contains duplicates")
		}
		seen[both] = true
	}
	out := &dynamodb.BatchGetItemOutput{Responses: map[string][]Item{t.name: {}}, UnprocessedKeys: map[string]types.KeysAndAttributes{}}
	processed := len(asked.Keys)
	if processed > 1 && t.world.Chance(t.world.ShortPages) {
		processed = 1 + t.world.Rand.IntN(processed-1)
		out.UnprocessedKeys[t.name] = types.KeysAndAttributes{Keys: asked.Keys[processed:], ConsistentRead: asked.ConsistentRead}
	}
	for i := processed - 1; i >= 0; i-- {
		found, err := t.GetItem(ctx, &dynamodb.GetItemInput{TableName: &t.name, Key: asked.Keys[i], ConsistentRead: asked.ConsistentRead})
		if err != nil {
			return nil, err
		}
		if found.Item != nil {
			out.Responses[t.name] = append(out.Responses[t.name], found.Item)
		}
	}
	return out, nil
}
