display_information:
  name: Footnote
  description: Researches a topic and writes a report in which every fact leads to its passage.
features:
  bot_user:
    display_name: Footnote
    always_online: true
  app_home:
    home_tab_enabled: false
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /research
      description: Research a topic and write a report with its sources
      usage_hint: "[topic, or nothing to attach files]"
      should_escape: true
    - command: /news
      description: Put together today's paper
      usage_hint: "[only these topics] [every day at 8:00]"
      should_escape: true
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:history
      - im:history
      - im:write
      - mpim:history
      - users:read
settings:
  socket_mode_enabled: true
  token_rotation_enabled: false
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - app_mention
      - message.channels
      - message.groups
      - message.im
      - message.mpim
