package table

import (
	"context"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// keyCondition is every form that a key condition can take, with the partition key first.
var keyCondition = regexp.MustCompile(`^(#?\w+) *= *(:\w+)(?: +(?i:AND) +(?:` +
	`(#?\w+) *(=|<=|>=|<|>| (?i:BETWEEN) ) *(:\w+)(?: +(?i:AND) +(:\w+))?|begins_with *\( *(#?\w+) *, *(:\w+) *\)))?$`)

// span is a run of sort keys.
type span struct {
	pk string
	// reached is false for the keys before the run, and passed true for those after it.
	reached, passed func(sk string) bool
}

func parseSpan(in *dynamodb.QueryInput) (span, error) {
	parts := keyCondition.FindStringSubmatch(strings.TrimSpace(aws.ToString(in.KeyConditionExpression)))
	if parts == nil {
		return span{}, sim.Unmodelled("the key condition %q", aws.ToString(in.KeyConditionExpression))
	}
	pkName, skName, operator := parts[1], parts[3]+parts[7], strings.ToUpper(strings.TrimSpace(parts[4]))
	names := func(given, attribute string) bool {
		return given == attribute || in.ExpressionAttributeNames[given] == attribute
	}
	if !names(pkName, "pk") || skName != "" && !names(skName, "sk") || (operator == "BETWEEN") != (parts[6] != "") {
		return span{}, invalid("Query key condition not supported")
	}
	values, err := operands(in, parts[2], parts[5]+parts[8], parts[6])
	if err != nil {
		return span{}, err
	}
	first, second := values[1], values[2]
	found := span{values[0], func(string) bool { return true }, func(string) bool { return false }}
	atLeast, above := func(sk string) bool { return sk >= first }, func(sk string) bool { return sk > first }
	switch {
	case parts[7] != "":
		found.reached, found.passed = atLeast, func(sk string) bool { return sk > first && !strings.HasPrefix(sk, first) }
	case operator == "BETWEEN" && first > second:
		return span{}, invalid("Invalid KeyConditionExpression: The BETWEEN operator requires upper bound to be greater than or equal to lower bound")
	case operator == "BETWEEN":
		found.reached, found.passed = atLeast, func(sk string) bool { return sk > second }
	case operator == "=":
		found.reached, found.passed = atLeast, above
	case operator == ">=":
		found.reached = atLeast
	case operator == ">":
		found.reached = above
	case operator == "<=":
		found.passed = above
	case operator == "<":
		found.passed = atLeast
	}
	return found, nil
}

// operands looks up placeholders; an empty one stays empty.
func operands(in *dynamodb.QueryInput, placeholders ...string) ([]string, error) {
	values := make([]string, len(placeholders))
	for i, placeholder := range placeholders {
		if values[i] = textOf(in.ExpressionAttributeValues[placeholder]); values[i] == "" && placeholder != "" {
			return nil, invalid("Invalid KeyConditionExpression: %s is not defined as a string that is not empty", placeholder)
		}
	}
	for placeholder := range in.ExpressionAttributeValues {
		if !slices.Contains(placeholders, placeholder) {
			return nil, invalid("Value provided in ExpressionAttributeValues unused in expressions")
		}
	}
	return values, nil
}

// Query reads a run of one partition, up to its limit or 1 MB.
func (t *Table) Query(_ context.Context, in *dynamodb.QueryInput) (*dynamodb.QueryOutput, error) {
	if err := t.checkName(in.TableName); err != nil {
		return nil, err
	}
	if in.FilterExpression != nil || in.ProjectionExpression != nil || in.IndexName != nil {
		return nil, sim.Unmodelled("a query with a filter, a projection or an index")
	}
	if in.Limit != nil && *in.Limit < 1 {
		return nil, invalid("Limit must be greater than or equal to 1")
	}
	within, err := parseSpan(in)
	if err != nil {
		return nil, err
	}
	out, size := &dynamodb.QueryOutput{Items: []Item{}}, 0
	defer func() { t.Usage.noteRead(len(out.Items), size, in.ConsistentRead) }()
	from := t.partitions[within.pk]
	if from == nil {
		return out, nil
	}
	forward := in.ScanIndexForward == nil || *in.ScanIndexForward
	keys := within.of(from.keys, textOf(in.ExclusiveStartKey["sk"]), forward)
	limit := int(aws.ToInt32(in.Limit))
	if len(keys) > 0 && t.world.Chance(t.world.ShortPages) {
		if short := 1 + t.world.Rand.IntN(len(keys)); limit == 0 || short < limit {
			limit = short
		}
	}
	for i := 0; i < len(keys) && out.LastEvaluatedKey == nil; i++ {
		found := from.rows[keys[i]]
		if !forward {
			found = from.rows[keys[len(keys)-1-i]]
		}
		if item := t.read(found, in.ConsistentRead); item != nil {
			out.Items = append(out.Items, item)
		}
		// DynamoDB stops at a limit without looking whether more follows.
		if size += found.size; i+1 == limit || size >= pageLimit {
			out.LastEvaluatedKey = Item{"pk": found.item["pk"], "sk": found.item["sk"]}
		}
	}
	out.Count, out.ScannedCount = int32(len(out.Items)), int32(len(out.Items))
	return out, nil
}

// of returns the span's part of sorted keys that lies beyond resume, in the direction of reading.
func (s span) of(keys []string, resume string, forward bool) []string {
	keys = keys[sort.Search(len(keys), func(i int) bool {
		return s.reached(keys[i]) && (resume == "" || !forward || keys[i] > resume)
	}):]
	return keys[:sort.Search(len(keys), func(i int) bool {
		return s.passed(keys[i]) || resume != "" && !forward && keys[i] >= resume
	})]
}
