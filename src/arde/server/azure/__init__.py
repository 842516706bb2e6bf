"""The sentiment routes of Azure AI Language."""
