package op

import (
	"context"
	"encoding/json"

	"github.com/cairn-app/cairn/backend/store"
)

// keptReceipts is far more writes than fit in the seconds for which a client retries.
const keptReceipts = 10_000

type receipt struct {
	Seq       int64 `gorm:"primaryKey"`
	RequestID string
	Result    []byte
}

type requestIDKey struct{}

// WithRequestID marks the context of one Command call, so that a retry is applied once.
func WithRequestID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestIDKey{}, id)
}

// RequestID returns the context's request id, or "".
func RequestID(ctx context.Context) string {
	id, _ := ctx.Value(requestIDKey{}).(string)
	return id
}

func once(tx *store.Tx, requestID string, apply func() (json.RawMessage, error)) (json.RawMessage, error) {
	if requestID == "" {
		return apply()
	}
	var kept receipt
	if err := tx.Take(&kept, "request_id = ?", requestID).Error; !store.IsMissing(err) {
		return kept.Result, err
	}
	result, err := apply()
	if err != nil {
		return nil, err
	}
	kept = receipt{RequestID: requestID, Result: result}
	if err := tx.Create(&kept).Error; err != nil {
		return nil, err
	}
	return result, tx.Delete(&receipt{}, "seq <= ?", kept.Seq-keptReceipts).Error
}
