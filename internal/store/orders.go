package store

import (
	"context"
	"strconv"
	"strings"

	"github.com/amiroll/amiroll/internal/request"
	"github.com/amiroll/amiroll/internal/rollout"
)

const orderPrefix = "order#"

// OrdersAndOverrides are people's pauses, bypasses and quarantines, and their recent orders, oldest first.
type OrdersAndOverrides struct {
	Switches   request.Switches
	Orders     []request.Order
	Unreadable []Unreadable
}

// AddOrder stores an order for the roller, as several with one id if its workloads do not fit in an item.
// A repeat, with the same id and time, changes nothing.
func (t *Table) AddOrder(ctx context.Context, order request.Order) error {
	for i, names := range SplitNames(order.Workloads) {
		key := Key{OrdersPartition, orderPrefix + SortableTime(order.At) + "#" + order.ID}
		if order.Workloads = names; i > 0 {
			key.Sort += "#" + strconv.Itoa(i)
		}
		if err := Append(ctx, t, key, order, order.At.Add(2*rollout.OrderMemory)); err != nil {
			return err
		}
	}
	return nil
}

// Orders reads the orders and switches in one query. Switches that cannot be read are an error:
// they may hold a pause.
func (t *Table) Orders(ctx context.Context) (OrdersAndOverrides, error) {
	var all OrdersAndOverrides
	var switchesErr error
	err := t.each(ctx, Range{Partition: OrdersPartition}, func(found item) {
		switch key := keyOf(found); {
		case key == switchesKey:
			var record *Record[request.Switches]
			if record, switchesErr = decode[request.Switches](found); switchesErr == nil {
				all.Switches = record.Value
			}
		case strings.HasPrefix(key.Sort, orderPrefix):
			if record := decodeOrNote[request.Order](found, &all.Unreadable); record != nil {
				all.Orders = append(all.Orders, record.Value)
			}
		}
	})
	if err != nil {
		return OrdersAndOverrides{}, err
	}
	return all, switchesErr
}
