state=$(printf %s "$HERDR_PLUGIN_EVENT_JSON" | sed 's/.*"agent_status": *"\([a-z]*\)".*/\1/')
echo "$(date +%T) $HERDR_PANE_ID $state" >>"$HERDR_PLUGIN_STATE_DIR/log"
