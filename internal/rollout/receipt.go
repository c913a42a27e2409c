package rollout

import (
	"slices"
	"time"
)

// OrderMemory is how long an order is looked at. Its receipts are kept for longer, so none is taken twice.
const OrderMemory = 24 * time.Hour

// ReceiptState is how far a workload has got with an order.
type ReceiptState string

// The states of a Receipt. All but the first two are final.
const (
	Queued     ReceiptState = "queued"
	Running    ReceiptState = "running"
	Done       ReceiptState = "done"
	Unfinished ReceiptState = "failed"
	Stopped    ReceiptState = "stopped"
	Refused    ReceiptState = "refused"
	Expired    ReceiptState = "expired"
	Superseded ReceiptState = "superseded"
)

// Final reports whether nothing more will come of the order.
func (s ReceiptState) Final() bool { return s != Queued && s != Running }

// Receipt is a workload's answer to an order.
type Receipt struct {
	ID     string       `json:"id"`
	Action string       `json:"action"`
	State  ReceiptState `json:"state"`
	Reason string       `json:"reason,omitempty"`
	At     time.Time    `json:"at"`
}

// Receipt finds the answer to an order.
func (r *Record) Receipt(id string) (Receipt, bool) {
	if found := slices.IndexFunc(r.Receipts, func(receipt Receipt) bool { return receipt.ID == id }); found >= 0 {
		return r.Receipts[found], true
	}
	return Receipt{}, false
}

// Began reports whether the workload is carrying out the order, or has done so.
func (r *Record) Began(id string) bool {
	receipt, _ := r.Receipt(id)
	return receipt.State == Running || receipt.State == Done
}
