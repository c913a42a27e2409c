package table

import (
	"context"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

func expiryOf(item Item) int64 {
	number, ok := item["expires"].(*types.AttributeValueMemberN)
	if !ok {
		return 0
	}
	seconds, _ := strconv.ParseInt(number.Value, 10, 64)
	return seconds
}

// expireLater deletes an item at its expiry or two days after, as DynamoDB promises nothing closer.
func (t *Table) expireLater(from *partition, sk string, expires int64) {
	due := time.Unix(expires, 0)
	if t.world.Either("expired-items-linger") {
		due = due.Add(48 * time.Hour)
	}
	t.world.After(due.Sub(t.world.Now()), func() {
		item := from.rows[sk].item
		if expiryOf(item) == expires && t.restore(context.Background(), from, Item{"pk": item["pk"], "sk": item["sk"]}, nil) == nil {
			from.remove(sk)
		}
	})
}
