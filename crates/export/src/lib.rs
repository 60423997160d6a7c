//! A workflow as n8n JSON, Dify DSL, Mermaid or SVG.
